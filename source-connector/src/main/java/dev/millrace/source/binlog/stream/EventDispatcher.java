package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.protocol.BinlogDump;
import dev.millrace.source.binlog.protocol.BinlogEvent;
import dev.millrace.source.binlog.protocol.QueryEvent;
import dev.millrace.source.binlog.protocol.TransactionStart;
import dev.millrace.source.mysql.sql.LoggedStatement;
import dev.millrace.source.mysql.sql.StatementParser;
import java.io.IOException;
import java.sql.SQLException;

/** Tracks where the transactions of a binlog dump begin and end, and hands each event to its handler. */
final class EventDispatcher {
    private final PositionTracker positions;
    private final TransactionBuffer transactions;
    private final CascadeTracker cascades;
    private final StatementDecoder decoder;
    private final RowsEventHandler rows;
    private final StatementHandler statements;
    private boolean begun;

    EventDispatcher(PositionTracker positions, StatementDecoder decoder, StatementHandler statements) {
        this.positions = positions;
        this.decoder = decoder;
        this.statements = statements;
        transactions = statements.transactions();
        cascades = statements.cascades();
        rows = new RowsEventHandler(statements.tables(), cascades, transactions, positions, statements.watcher());
    }

    void accept(BinlogEvent event, BinlogDump dump) throws IOException, SQLException {
        switch (event.type()) {
            case GTID, ANONYMOUS_GTID, TAGGED_GTID, MARIADB_GTID -> begin(TransactionStart.of(event), dump);
            case TABLE_MAP -> rows.map(event, dump.start());
            case INSERT_ROWS, UPDATE_ROWS, DELETE_ROWS -> rows.rows(event);
            case QUERY -> query(event, dump);
            case XID -> commit(dump);
            case XA_PREPARE -> {
                if (!QueryEvent.isOnePhase(event)) {
                    transactions.prepare(QueryEvent.xid(event));
                }
                commit(dump);
            }
            case INCIDENT -> {
                transactions.add(new BinlogItem.AllStale(RereadReason.INCIDENT));
                cascades.dropSnapshots();
                commit(dump);
            }
            case PREVIOUS_GTIDS -> {
                positions.fileBegan(TransactionStart.previousGtids(event));
                positions.idle(dump, false);
            }
            case HEARTBEAT -> positions.idle(dump, true);
            case ROTATE, FORMAT_DESCRIPTION, WITHOUT_EFFECT -> positions.idle(dump, false);
            default -> {
                if (!event.isIgnorable()) {
                    throw new IllegalArgumentException("Millrace does not know events of type " + event.code());
                }
            }
        }
    }

    private void begin(TransactionStart start, BinlogDump dump) {
        rows.trimCache();
        positions.begin(start, dump);
        transactions.begin();
        begun = start.begun();
        if (start.xa()) {
            transactions.beginXa();
        }
    }

    private void commit(BinlogDump dump) {
        transactions.commit();
        positions.end(dump);
        begun = false;
    }

    private void query(BinlogEvent event, BinlogDump dump) throws IOException, SQLException {
        QueryEvent query = QueryEvent.of(event);
        String sql = decoder.of(query);
        LoggedStatement statement = StatementParser.read(sql, query.db(), query.sqlMode());
        if (statement instanceof LoggedStatement.Begin) {
            begun = true;
        } else if (statement instanceof LoggedStatement.XaStart) {
            begun = true;
            transactions.beginXa();
        } else if (statement instanceof LoggedStatement.Savepoint savepoint) {
            transactions.savepoint(savepoint.name());
        } else if (statement instanceof LoggedStatement.RollbackTo savepoint) {
            transactions.rollbackTo(savepoint.name());
        } else if (statement instanceof LoggedStatement.Commit) {
            begun = false;
        } else if (statement instanceof LoggedStatement.Rollback) {
            transactions.rollback();
            begun = false;
        } else if (statement instanceof LoggedStatement.XaCommit xa) {
            if (!xa.onePhase()) {
                transactions.commitPrepared(xa.xid());
                cascades.dropSnapshots();
            }
            begun = false;
        } else if (statement instanceof LoggedStatement.XaRollback xa) {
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
