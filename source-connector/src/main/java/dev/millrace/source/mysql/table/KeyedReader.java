package dev.millrace.source.mysql.table;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.column.ValueWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a table or a statement's result by its key. Call it inside a transaction. */
public final class KeyedReader {
    /** Few enough that the server plans them as ranges of an index. */
    static final int KEYS_PER_QUERY = 500;
    /** As SQL these take up to eight times as much, and MySQL 5.7 accepts 4 MB. */
    private static final int KEY_BYTES_PER_QUERY = 100_000;

    private final Connection connection;
    private final CapturedTable table;
    private final FromClause from;
    private final ValueWriter out;

    public KeyedReader(Connection connection, CapturedTable table, FromClause from) {
        this(connection, table, from, new ValueWriter());
    }

    KeyedReader(Connection connection, CapturedTable table, FromClause from, ValueWriter out) {
        this.connection = connection;
        this.table = table;
        this.from = from;
        this.out = out;
    }

    public Chunk next(@Nullable String after, int maxRows, long maxBytes) throws SQLException {
        return new KeysetPager(connection, table, table.paging(), from, out).page(after, null, maxRows, maxBytes);
    }

    /** The rows of as many of the keys as fit, and of one at least. */
    public KeyLookupResult byKeys(List<RowKey> keys, long maxBytes) throws SQLException {
        SelectList selection = new SelectList(out);
        Supplier<RowImage> image = selection.addImage(table);
        ChunkBuffer haul = new ChunkBuffer(maxBytes);
        int done = 0;
        for (int count = 1; count > 0 && done < keys.size(); ) {
            List<RowKey> batch = batch(keys.subList(done, keys.size()), count);
            int before = haul.rows().size();
            boolean single = batch.size() == 1;
            selection.forEach(connection, from, select(selection, batch), row -> haul.add(image.get()) || single);
            if (haul.isFull() && !single) {
                haul.cutTo(before); // There is no telling which of these keys are done.
                count = batch.size() / 2;
            } else {
                done += batch.size();
                count = haul.room(done);
            }
        }
        return new KeyLookupResult(haul.rows(), done);
    }

    String select(SelectList selection, List<RowKey> keys) {
        return "SELECT " + selection.list() + " FROM " + from.sql() + " WHERE "
                + new KeyConditions(table.id(), table.key()).anyOf(keys);
    }

    /** The first of the keys, as many as one query takes. */
    static List<RowKey> batch(List<RowKey> keys, int most) {
        int count = 0;
        for (long bytes = 0;
                count < Math.min(keys.size(), Math.min(most, KEYS_PER_QUERY)) && bytes < KEY_BYTES_PER_QUERY;
                count++) {
            bytes += keys.get(count).json().length;
        }
        return keys.subList(0, count);
    }
}
