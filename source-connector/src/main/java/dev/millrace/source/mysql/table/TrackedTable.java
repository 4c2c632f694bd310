package dev.millrace.source.mysql.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.source.mysql.column.ValueWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table by its key, or in the order of one column and then its key. Call it inside a transaction. */
public final class TrackedTable {
    private final CapturedTable table;
    private final Column column;
    private final TableIndex order;
    private final ValueWriter out = new ValueWriter();

    private TrackedTable(CapturedTable table, Column column, boolean indexed) {
        this.table = table;
        this.column = column;
        TableIndex paging = table.paging();
        List<TableIndex.Part> parts =
                TableIndex.unsorted(orderOf(table, column)).parts();
        // An InnoDB index ends in the primary key.
        boolean walkable =
                indexed && paging.isPrimary() && paging.parts().stream().noneMatch(TableIndex.Part::descending);
        order = new TableIndex("", parts, walkable && paging.sorted());
    }

    /** Finds the first of these columns that the table has. */
    public static Optional<Choice> firstOf(CapturedTable table, List<String> names) {
        return names.stream()
                .flatMap(name -> table.schema().column(name).stream())
                .findFirst()
                .map(column -> new Choice(column.name(), column.declaration().dataType()));
    }

    /** The column may be one that the settings keep out of records. */
    public static TrackedTable of(CapturedTable table, Choice choice, boolean indexed) {
        return new TrackedTable(table, table.schema().column(choice.column()).orElseThrow(), indexed);
    }

    /**
     * Whether an index has the column followed by the key. With any other, the server sorts the table for each poll.
     */
    public static boolean isIndexed(Connection connection, CapturedTable table, Choice choice) throws SQLException {
        Column column = table.schema().column(choice.column()).orElseThrow();
        return TableIndexes.of(connection, table.id()).ordersBy(orderOf(table, column));
    }

    private static List<Column> orderOf(CapturedTable table, Column column) {
        return Stream.concat(Stream.of(column), table.paging().columns().stream())
                .distinct()
                .toList();
    }

    public CapturedTable table() {
        return table;
    }

    /** Returns the zone of the table's DATETIME values, or null if the settings name none. */
    public @Nullable ZoneId datetimeZone() {
        return table.settings().rendering().datetimeZone();
    }

    public Chunk byKey(Connection connection, FromClause from, @Nullable String after, int maxRows, long maxBytes)
            throws SQLException {
        return new KeyedReader(connection, table, table.paging(), from, out).next(after, maxRows, maxBytes);
    }

    /** Reads a page in the column's order. The cursors are JSON objects that begin with the column. */
    public Chunk byColumn(Connection connection, FromClause from, @Nullable String after, int maxRows, long maxBytes)
            throws SQLException {
        return new KeyedReader(connection, table, order, from, out).next(after, maxRows, maxBytes);
    }

    /** Returns the cursor of the row that has {@code skip} rows after it in the column's order. */
    public @Nullable String fromEnd(Connection connection, FromClause from, int skip) throws SQLException {
        String backwards =
                order.columns().stream().map(part -> part.quoted() + " DESC").collect(joining(", "));
        SelectList selection = new SelectList(out);
        Supplier<byte[]> place = selection.add(RowRenderer.ofKey(order.columns()));
        String sql = "SELECT " + selection.list() + " FROM " + from.sql() + " ORDER BY " + backwards
                + " LIMIT 1 OFFSET " + skip;
        @Nullable String[] found = {null};
        selection.forEach(connection, from, sql, row -> {
            found[0] = new String(place.get(), UTF_8);
            return true;
        });
        return found[0];
    }

    /** Returns a cursor before all rows with this value. It relies on NULL sorting before every key. */
    public String cursorBefore(String value) {
        ObjectNode cursor = Json.MAPPER.createObjectNode();
        order.columns().forEach(part -> cursor.putNull(part.field()));
        return cursor.put(column.field(), value).toString();
    }

    public record Choice(String column, String dataType) {}
}
