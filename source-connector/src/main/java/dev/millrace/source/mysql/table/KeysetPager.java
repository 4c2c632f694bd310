package dev.millrace.source.mysql.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.source.mysql.column.ValueWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads one page of a table, in the order of an index. */
final class KeysetPager {
    /** What a row is taken to weigh for each of its short columns. */
    private static final int BYTES_PER_COLUMN = 32;

    private final Connection connection;
    private final CapturedTable table;
    private final TableIndex index;
    private final FromClause from;
    private final RowRenderer order;
    private final ValueWriter out;

    KeysetPager(Connection connection, CapturedTable table, ValueWriter out) {
        this(connection, table, table.paging(), FromClause.of(table.id()), out);
    }

    KeysetPager(Connection connection, CapturedTable table, TableIndex index, FromClause from, ValueWriter out) {
        this.connection = connection;
        this.table = table;
        this.out = out;
        this.index = index;
        this.from = from;
        order = RowRenderer.ofKey(index.columns());
    }

    Chunk page(@Nullable String after, @Nullable String upTo, int maxRows, long maxBytes) throws SQLException {
        return page(after, upTo, maxRows, maxBytes, 1);
    }

    /** {@code likelyRows} are asked for at once. */
    Chunk page(@Nullable String after, @Nullable String upTo, int maxRows, long maxBytes, int likelyRows)
            throws SQLException {
        return index.sorted()
                ? walk(after, upTo, maxRows, maxBytes, Math.min(likelyRows, maxRows))
                : scan(after, upTo, maxRows, maxBytes);
    }

    private Chunk walk(@Nullable String after, @Nullable String upTo, int maxRows, long maxBytes, int firstLimit)
            throws SQLException {
        SelectList selection = new SelectList(out);
        Supplier<RowImage> image = selection.addImage(table);
        Supplier<byte[]> place = selection.add(order);
        ChunkBuffer haul = new ChunkBuffer(maxBytes);
        List<RowImage> rows = haul.rows();
        String cursor = after;
        for (int limit = firstLimit; limit > 0; limit = Math.min(haul.room(rows.size()), maxRows - rows.size())) {
            int before = rows.size();
            FromClause range = range(cursor, upTo);
            selection.forEach(connection, range, first(limit, selection.list(), range), row -> haul.add(image.get()));
            if (rows.size() > before) {
                cursor = new String(place.get(), UTF_8);
            }
            if (rows.size() < before + limit) {
                return new Chunk(rows, cursor, !haul.isFull());
            }
        }
        return new Chunk(rows, cursor, false);
    }

    /**
     * Without an index the server must sort. It sorts only keys and sizes, to find where the page ends, since whole
     * rows can overflow its sort buffer. That it sorts long text by its beginning then loses no row.
     */
    private Chunk scan(@Nullable String after, @Nullable String upTo, int maxRows, long maxBytes) throws SQLException {
        SelectList keys = new SelectList(out);
        Supplier<byte[]> place = keys.add(order);
        long[] bytes = {0};
        int[] count = {0};
        FromClause rest = range(after, upTo);
        keys.forEach(connection, rest, first(maxRows, keys.list() + ", " + weight(), rest), row -> {
            count[0]++;
            bytes[0] += row.getLong(row.getMetaData().getColumnCount());
            return bytes[0] < maxBytes;
        });
        if (count[0] == 0) {
            return new Chunk(List.of(), after, true);
        }
        String cursor = new String(place.get(), UTF_8);
        boolean last = count[0] < maxRows && bytes[0] < maxBytes;
        SelectList selection = new SelectList(out);
        Supplier<RowImage> image = selection.addImage(table);
        List<RowImage> rows = new ArrayList<>();
        FromClause page = range(after, last ? upTo : cursor);
        selection.forEach(connection, page, select(selection.list(), page), row -> rows.add(image.get()));
        return new Chunk(rows, cursor, last);
    }

    private String weight() {
        List<Column> columns = table.layout().included();
        return columns.stream()
                .filter(column -> column.declaration().mayBeLong())
                .map(column -> " + IFNULL(OCTET_LENGTH(" + column.quoted() + "), 0)")
                .collect(joining("", Integer.toString(BYTES_PER_COLUMN * columns.size()), ""));
    }

    private String first(int limit, String list, FromClause range) {
        return select(list, range) + " ORDER BY " + index.order() + " LIMIT " + limit;
    }

    private static String select(String list, FromClause range) {
        return "SELECT " + list + " FROM " + range.sql();
    }

    private FromClause range(@Nullable String after, @Nullable String upTo) {
        // Another index could be renamed without a change of layout.
        String hint = index.isPrimary() && index.sorted() ? " FORCE INDEX (PRIMARY)" : "";
        List<Object> cursors = new ArrayList<>();
        String condition = new KeyConditions(table.id(), order, cursors).between(index, after, upTo);
        return from.where(hint, condition, cursors);
    }
}
