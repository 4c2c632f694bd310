package dev.millrace.source.mysql.table;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.Jdbc;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Picks keys from all over a table, with a few lookups in an index and no scan. */
public record KeySampler(Connection connection, CapturedTable table) {
    private static final int KEYS_PER_PLACE = 4;
    private static final int STRETCHES = 7;

    /** Returns keys from both ends and, if the index begins with an integer, from between them. Without an index, none. */
    public List<RowKey> keys() throws SQLException {
        TableIndex index = table.paging();
        if (!index.sorted()) {
            return List.of();
        }
        List<TableIndex.Part> reversed = index.parts().stream()
                .map(part -> new TableIndex.Part(part.column(), !part.descending()))
                .toList();
        Set<RowKey> keys = new LinkedHashSet<>();
        add("TRUE", index, keys);
        add("TRUE", new TableIndex(index.name(), reversed, true), keys);
        TableIndex.Part lead = index.parts().get(0);
        if (keys.size() == 2 * KEYS_PER_PLACE
                && lead.column().declaration().dataType().matches("(?i)(tiny|small|medium|big)?int")) {
            String column = lead.column().quoted();
            BigInteger lowest = bound("MIN", column);
            BigInteger step = bound("MAX", column).subtract(lowest).divide(BigInteger.valueOf(STRETCHES));
            for (int i = 1; i < STRETCHES; i++) {
                BigInteger place = lowest.add(step.multiply(BigInteger.valueOf(i)));
                add(column + (lead.descending() ? " <= " : " >= ") + place, index, keys);
            }
        }
        return List.copyOf(keys);
    }

    private BigInteger bound(String function, String column) throws SQLException {
        String value = Jdbc.text(
                connection,
                "SELECT " + function + "(" + column + ") + 0 FROM " + table.id().quoted());
        return value == null ? BigInteger.ZERO : new BigInteger(value);
    }

    private void add(String condition, TableIndex order, Set<RowKey> keys) throws SQLException {
        SelectList selection = new SelectList(new ValueWriter());
        Supplier<byte[]> key = selection.add(table.key());
        String sql = "SELECT " + selection.list() + " FROM " + table.id().quoted() + " WHERE " + condition
                + " ORDER BY " + order.order() + " LIMIT " + KEYS_PER_PLACE;
        selection.forEach(connection, sql, row -> {
            keys.add(new RowKey(key.get()));
            return true;
        });
    }
}
