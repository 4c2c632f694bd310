package dev.millrace.source.table;

import dev.millrace.source.server.Server;
import dev.millrace.source.server.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;

public final class Catalog {
    public Catalog(Shaping shaping, Server server) {
        throw new UnsupportedOperationException();
    }

    public List<TableId> tables(Connection connection) throws SQLException {
        throw new UnsupportedOperationException();
    }

    public Map<TableId, Table> describe(Connection connection, Collection<TableId> tables) throws SQLException {
        throw new UnsupportedOperationException();
    }

    public Table remainsOf(TableId dropped) {
        throw new UnsupportedOperationException();
    }
}
