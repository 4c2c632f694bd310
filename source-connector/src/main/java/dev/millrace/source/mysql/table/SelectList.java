package dev.millrace.source.mysql.table;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.RowPacket;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Builds the column list of a SELECT, runs the query, and renders its rows as JSON. It is not thread-safe. */
final class SelectList {
    /** ER_CUT_VALUE_GROUP_CONCAT and ER_WARN_ALLOWED_PACKET_OVERFLOWED. Their texts hold no row values. */
    private static final Set<Integer> TRUNCATION_WARNINGS = Set.of(1260, 1301);

    private final Map<String, Integer> places = new LinkedHashMap<>();
    private final ValueWriter out;
    private byte[] @Nullable [] values = {};

    SelectList(ValueWriter out) {
        this.out = out;
    }

    /** Adds these columns to the list. The supplier renders them from the row that was fetched last. */
    Supplier<byte[]> add(RowRenderer fields) {
        return add(fields, "");
    }

    /** {@code qualifier} is empty, or a table's alias and a dot. */
    Supplier<byte[]> add(RowRenderer fields, String qualifier) {
        int[] sources = new int[fields.size()];
        for (int i = 0; i < sources.length; i++) {
            String selected = fields.type(i).select(qualifier + fields.column(i).quoted());
            sources[i] = places.computeIfAbsent(selected, unused -> places.size());
        }
        values = new byte[places.size()][];
        byte[] @Nullable [] own = new byte[sources.length][];
        return () -> {
            for (int i = 0; i < own.length; i++) {
                own[i] = values[sources[i]];
            }
            return fields.renderSelected(own, out);
        };
    }

    /** Adds a table's key and row to the list. */
    Supplier<RowImage> addImage(CapturedTable table) {
        return addImage(table, "");
    }

    Supplier<RowImage> addImage(CapturedTable table, String qualifier) {
        Supplier<byte[]> key = add(table.key(), qualifier);
        RowRenderer fields = table.row();
        Supplier<byte[]> row = fields == null ? null : add(fields, qualifier);
        return () -> new RowImage(new RowKey(key.get()), row == null ? null : row.get());
    }

    String list() {
        return String.join(", ", places.keySet());
    }

    /** Runs a query that selects {@link #list}. Only one row is in memory at a time. */
    void forEach(Connection connection, String sql, Visitor visitor) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(1);
            visit(connection, statement.executeQuery(sql), visitor);
        }
    }

    /** Runs such a query with the parameters of its FROM clause. */
    void forEach(Connection connection, FromClause from, String sql, Visitor visitor) throws SQLException {
        if (from.parameters().isEmpty()) {
            forEach(connection, sql, visitor);
            return;
        }
        try (PreparedStatement statement = from.prepare(connection, sql)) {
            statement.setFetchSize(1);
            visit(connection, statement.executeQuery(), visitor);
        }
    }

    private void visit(Connection connection, ResultSet result, Visitor visitor) throws SQLException {
        try (result) {
            RowPacket packet = new RowPacket(result);
            while (result.next()) {
                packet.readInto(values);
                if (!visitor.wantsMore(result)) {
                    break;
                }
            }
        }
        requireWholeValues(connection);
    }

    /** The server only warns when it cuts a value. The driver asks for warnings only if the query left some. */
    private static void requireWholeValues(Connection connection) throws SQLException {
        for (SQLWarning warning = connection.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (TRUNCATION_WARNINGS.contains(warning.getErrorCode())) {
                throw new SQLException("The server did not give a value whole (" + warning.getMessage()
                        + "). Raise max_allowed_packet on the server, or select less in one value.");
            }
        }
    }

    interface Visitor {
        boolean wantsMore(ResultSet row) throws SQLException;
    }
}
