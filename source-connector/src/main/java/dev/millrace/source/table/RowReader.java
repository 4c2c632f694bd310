package dev.millrace.source.table;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

public final class RowReader {
    public RowReader(Connection connection, Catalog catalog) {
        throw new UnsupportedOperationException();
    }

    public Chunk next(Table table, @Nullable String after, @Nullable String upTo, int maxRows, long maxBytes) throws SQLException, LayoutChangedException {
        throw new UnsupportedOperationException();
    }

    public Lookup byKeys(Table table, List<Key> keys, long maxBytes) throws SQLException, LayoutChangedException {
        throw new UnsupportedOperationException();
    }

    public List<Key> keysWhere(Table wanted, Table by, Collection<Key> values, int limit) throws SQLException {
        throw new UnsupportedOperationException();
    }
}
