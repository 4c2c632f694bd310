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

record ServerSurvey(Upstream upstream, Catalog catalog, Lookahead lookahead, Progress progress) implements Survey {
    @Override
    public Map<TableId, Table> describe(Collection<TableId> tables) throws SQLException {
        for (TableId table : tables) {
            awaitDdl(table);
        }
        return catalog.describe(upstream.sql(), tables);
    }

    /** DDL is logged before the catalog shows it. This statement waits for its lock, and holds none afterwards. */
    private void awaitDdl(TableId table) throws SQLException {
        try {
            Sql.run(upstream.sql(), "SHOW CREATE TABLE " + table.quoted());
        } catch (SQLException e) {
            if (Outages.isTransient(e)) {
                throw e; // Any other failure is about a table that is gone, which the catalog will say too.
            }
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
