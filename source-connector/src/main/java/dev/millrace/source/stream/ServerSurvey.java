package dev.millrace.source.stream;

import dev.millrace.source.binlog.LogPoint;
import dev.millrace.source.server.Outages;
import dev.millrace.source.server.Sql;
import dev.millrace.source.server.TableId;
import dev.millrace.source.table.Catalog;
import dev.millrace.source.table.Table;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;

record ServerSurvey(Upstream upstream, Catalog catalog, Lookahead lookahead, Progress progress) implements Survey {
    private static final Set<Integer> ACCESS_DENIED = Set.of(1044, 1142);

    @Override
    public Map<TableId, Table> describe(Collection<TableId> tables) throws SQLException {
        for (TableId table : tables) {
            refusal(table); // DDL is logged before the catalog shows it, and this waits for its lock.
        }
        return catalog.describe(upstream.sql(), tables);
    }

    @Override
    public void requireGone(TableId table) throws SQLException {
        if (ACCESS_DENIED.contains(refusal(table))) {
            throw new ConnectException("The user may no longer read " + table + ". Run GRANT SELECT ON "
                    + table.quoted() + " TO that user, or leave the table out with table.exclude.list.");
        }
    }

    /** The server's error code for a look at the table, or 0. */
    private int refusal(TableId table) throws SQLException {
        try {
            Sql.run(upstream.sql(), "SHOW CREATE TABLE " + table.quoted());
            return 0;
        } catch (SQLException e) {
            if (Outages.isTransient(e)) {
                throw e;
            }
            return e.getErrorCode();
        }
    }

    @Override
    public LogPoint lookAhead() throws IOException, SQLException {
        LogPoint end = LogPoint.of(upstream.logEnd());
        lookahead.skim(progress.position(), end);
        return end;
    }

    @Override
    public LogPoint lastDdl(TableId table) {
        return lookahead.lastDdl(table);
    }

    @Override
    public Table remainsOf(TableId dropped) {
        return catalog.remainsOf(dropped);
    }
}
