package dev.millrace.source.mysql.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.column.ValueWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a table or a query's result, either page by page or by a list of keys. Call it inside a transaction. */
public final class KeyedReader {
    /** The server still plans this many keys as ranges of an index. */
    static final int KEYS_PER_QUERY = 500;
    /** Keys take up to eight times their size as SQL, and MySQL 5.7 accepts 4 MB. */
    private static final int KEY_BYTES_PER_QUERY = 100_000;
    /** The assumed size of a value in a short column. */
    private static final int BYTES_PER_COLUMN = 32;

    private final Connection connection;
    private final CapturedTable table;
    private final TableIndex index;
    private final FromClause from;

    private final RowRenderer order;
    private final ValueWriter out;

    public KeyedReader(Connection connection, CapturedTable table, FromClause from) {
        this(connection, table, table.paging(), from, new ValueWriter());
    }

    KeyedReader(Connection connection, CapturedTable table, TableIndex index, FromClause from, ValueWriter out) {
        this.connection = connection;
        this.table = table;
        this.out = out;
        this.index = index;
        this.from = from;
        order = RowRenderer.ofKey(index.columns());
    }

    public Chunk next(@Nullable String after, int maxRows, long maxBytes) throws SQLException {
        return page(after, null, maxRows, maxBytes, 1);
    }

    /** Reads the page after a cursor. The first query asks for {@code likelyRows}. */
    Chunk page(@Nullable String after, @Nullable String upTo, int maxRows, long maxBytes, int likelyRows)
            throws SQLException {
        return index.sorted()
                ? walk(after, upTo, maxRows, maxBytes, Math.min(likelyRows, maxRows))
                : scan(after, upTo, maxRows, maxBytes);
    }

    /** Returns the cursor that lies so many rows after another, or null if no index leads to one. */
    @Nullable
    String cursorAfter(@Nullable String after, int rows) throws SQLException {
        if (!index.sorted()) {
            return null;
        }
        SelectList keys = new SelectList(out);
        Supplier<byte[]> place = keys.add(order);
        List<String> found = new ArrayList<>();
        FromClause rest = range(after, null);
        String sql = first(1, keys.list(), rest) + " OFFSET " + (rows - 1);
        keys.forEach(connection, rest, sql, row -> found.add(new String(place.get(), UTF_8)));
        return found.isEmpty() ? null : found.get(0);
    }

    /** Reads the rows of as many of the keys as fit, and of one key at least. */
    public KeyLookupResult byKeys(List<RowKey> keys, long maxBytes) throws SQLException {
        SelectList selection = new SelectList(out);
        Supplier<RowImage> image = selection.addImage(table);
        ChunkBuffer buffer = new ChunkBuffer(maxBytes);
        int done = 0;
        for (int count = 1; count > 0 && done < keys.size(); ) {
            List<RowKey> batch = batch(keys.subList(done, keys.size()), count);
            int before = buffer.rows().size();
            boolean single = batch.size() == 1;
            selection.forEach(connection, from, select(selection, batch), row -> buffer.add(image.get()) || single);
            if (buffer.isFull() && !single) {
                buffer.cutTo(before); // There is no telling which of these keys are done.
                count = batch.size() / 2;
            } else {
                done += batch.size();
                count = buffer.room(done);
            }
        }
        return new KeyLookupResult(buffer.rows(), done);
    }

    String select(SelectList selection, List<RowKey> keys) {
        return select(selection.list(), from) + " WHERE "
                + new KeyConditions(table.id(), table.key(), null).anyOf(keys);
    }

    /** Returns as many of the first keys as one query takes. */
    static List<RowKey> batch(List<RowKey> keys, int most) {
        int limit = Math.min(keys.size(), Math.min(most, KEYS_PER_QUERY));
        int count = 0;
        for (long bytes = 0; count < limit && bytes < KEY_BYTES_PER_QUERY; count++) {
            bytes += keys.get(count).json().length;
        }
        return keys.subList(0, count);
    }

    private Chunk walk(@Nullable String after, @Nullable String upTo, int maxRows, long maxBytes, int firstLimit)
            throws SQLException {
        SelectList selection = new SelectList(out);
        Supplier<RowImage> image = selection.addImage(table);
        Supplier<byte[]> place = selection.add(order);
        ChunkBuffer buffer = new ChunkBuffer(maxBytes);
        List<RowImage> rows = buffer.rows();
        String cursor = after;
        for (int limit = firstLimit; limit > 0; limit = Math.min(buffer.room(rows.size()), maxRows - rows.size())) {
            int before = rows.size();
            FromClause range = range(cursor, upTo);
            selection.forEach(connection, range, first(limit, selection.list(), range), row -> buffer.add(image.get()));
            if (rows.size() > before) {
                cursor = new String(place.get(), UTF_8);
            }
            if (rows.size() < before + limit) {
                return new Chunk(rows, cursor, !buffer.isFull());
            }
        }
        return new Chunk(rows, cursor, false);
    }

    /**
     * Without an index the server must sort, and whole rows can overflow its sort buffer. So a first query sorts only
     * keys and sizes to find where the page ends, and a second selects that range unsorted. No row is lost although the
     * server sorts long text only by its beginning.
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
        List<Column> columns = table.schema().included();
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
        // Another index could be renamed without a change of schema.
        String hint = index.isPrimary() && index.sorted() ? " FORCE INDEX (PRIMARY)" : "";
        List<Object> cursors = new ArrayList<>();
        String condition = new KeyConditions(table.id(), order, cursors).between(index, after, upTo);
        return from.where(hint, condition, cursors);
    }
}
