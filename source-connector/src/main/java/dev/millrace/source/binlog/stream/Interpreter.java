package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.cascade.Cascades;
import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.binlog.protocol.Dump;
import dev.millrace.source.binlog.protocol.Event;
import dev.millrace.source.binlog.protocol.Query;
import dev.millrace.source.binlog.protocol.TransactionStart;
import dev.millrace.source.mysql.sql.Statement;
import dev.millrace.source.mysql.sql.Statements;
import java.io.IOException;
import java.sql.SQLException;

/** Follows the transactions in a dump, and hands each event to whoever understands it. */
final class Interpreter {
    private final Progress progress;
    private final Transactions transactions;
    private final Cascades cascades;
    private final StatementText text;
    private final RowEvents rows;
    private final TableStatements statements;
    private boolean begun;

    Interpreter(Progress progress, StatementText text, TableStatements statements) {
        this.progress = progress;
        this.text = text;
        this.statements = statements;
        transactions = statements.transactions();
        cascades = statements.cascades();
        rows = new RowEvents(statements.tables(), cascades, transactions, progress, statements.watcher());
    }

    void accept(Event event, Dump dump) throws IOException, SQLException {
        switch (event.type()) {
            case GTID, ANONYMOUS_GTID, TAGGED_GTID, MARIADB_GTID -> begin(TransactionStart.of(event), dump);
            case TABLE_MAP -> rows.map(event, dump.start());
            case INSERT_ROWS, UPDATE_ROWS, DELETE_ROWS -> rows.rows(event);
            case QUERY -> query(event, dump);
            case XID -> commit(dump);
            case XA_PREPARE -> {
                if (!Query.isOnePhase(event)) {
                    transactions.prepare(Query.xid(event));
                }
                commit(dump);
            }
            case INCIDENT -> {
                transactions.add(new LogItem.AllStale(Reason.INCIDENT));
                cascades.loseTrack();
                commit(dump);
            }
            case PREVIOUS_GTIDS -> {
                progress.fileBegan(TransactionStart.previousGtids(event));
                progress.idle(dump, false);
            }
            case HEARTBEAT -> progress.idle(dump, true);
            case ROTATE, FORMAT_DESCRIPTION, WITHOUT_EFFECT -> progress.idle(dump, false);
            default -> {
                if (!event.isIgnorable()) {
                    throw new IllegalArgumentException("Millrace does not know events of type " + event.code());
                }
            }
        }
    }

    private void begin(TransactionStart start, Dump dump) {
        rows.trim();
        progress.begin(start, dump);
        transactions.begin();
        begun = start.begun();
        if (start.xa()) {
            transactions.beginXa();
        }
    }

    private void commit(Dump dump) {
        transactions.commit();
        progress.end(dump);
        begun = false;
    }

    private void query(Event event, Dump dump) throws IOException, SQLException {
        Query query = Query.of(event);
        String sql = text.of(query);
        Statement statement = Statements.read(sql, query.db(), query.sqlMode());
        if (statement instanceof Statement.Begin) {
            begun = true;
        } else if (statement instanceof Statement.XaStart) {
            begun = true;
            transactions.beginXa();
        } else if (statement instanceof Statement.Savepoint savepoint) {
            transactions.savepoint(savepoint.name());
        } else if (statement instanceof Statement.RollbackTo savepoint) {
            transactions.rollbackTo(savepoint.name());
        } else if (statement instanceof Statement.Commit) {
            begun = false;
        } else if (statement instanceof Statement.Rollback) {
            transactions.rollback();
            begun = false;
        } else if (statement instanceof Statement.XaCommit xa) {
            if (!xa.onePhase()) {
                transactions.commitPrepared(xa.xid());
                cascades.loseTrack();
            }
            begun = false;
        } else if (statement instanceof Statement.XaRollback xa) {
            transactions.forgetPrepared(xa.xid());
            transactions.begin();
            begun = false;
        } else {
            statements.apply(statement, sql, event, dump.end());
        }
        if (!begun) {
            commit(dump);
        }
    }
}
