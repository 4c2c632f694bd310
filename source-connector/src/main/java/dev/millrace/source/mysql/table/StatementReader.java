package dev.millrace.source.mysql.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.column.ValueWriter;
import java.sql.Connection;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Reads the result of a statement for a range or a list of keys. Call it in a transaction. */
final class StatementReader {
    /** A read is abandoned only when it takes this many times the requested bytes. */
    private static final int LEEWAY = 3;

    private static final int FIRST_ROOTS = 256;
    private static final int GROWTH = 8;

    private final Connection connection;
    private final ValueWriter out;

    /** How many roots the next read of each result takes, judged by the size of the rows before. */
    private final Map<CapturedTable, Integer> rootsPerRead = new WeakHashMap<>();

    StatementReader(Connection connection, ValueWriter out) {
        this.connection = connection;
        this.out = out;
    }

    Chunk next(KeyedStatement statement, @Nullable String after, @Nullable String upTo, int maxRows, long maxBytes)
            throws SQLException {
        CapturedTable root = statement.root();
        connection.setCatalog(statement.database());
        if (root == null) {
            Chunk chunk = wholeResult(statement).page(after, upTo, maxRows, maxBytes, maxRows);
            requireDistinctKeys(chunk.rows());
            return chunk;
        }
        TableIndex order = root.keyOrder();

        while (true) {
            int roots = Math.min(maxRows, rootsPerRead.getOrDefault(statement.result(), FIRST_ROOTS));
            String last = rootAfter(root, after, upTo, roots);
            String end = last == null ? upTo : last;
            FromClause range = statement.from(columns -> new KeyConditions(root, columns).between(order, after, end));
            List<RowImage> rows = read(statement, range, roots, maxBytes);
            if (rows != null) {
                return new Chunk(rows, end == null ? after : end, last == null);
            }
        }
    }

    KeyLookupResult byKeys(KeyedStatement statement, List<RowKey> keys, long maxBytes) throws SQLException {
        connection.setCatalog(statement.database());
        if (statement.root() == null) {
            KeyLookupResult found = wholeResult(statement).byKeys(keys, maxBytes);
            requireDistinctKeys(found.rows());
            return found;
        }
        while (true) {
            List<RowKey> batch = KeyedReader.batch(keys, rootsPerRead.getOrDefault(statement.result(), FIRST_ROOTS));
            List<RowImage> rows =
                    batch.isEmpty() ? List.of() : read(statement, statement.rowsOf(batch), batch.size(), maxBytes);
            if (rows != null) {
                return new KeyLookupResult(rows, batch.size());
            }
        }
    }

    private KeyedReader wholeResult(KeyedStatement statement) {
        CapturedTable result = statement.result();
        return new KeyedReader(connection, result, result.paging(), statement.from(RootCondition.ALL), out);
    }

    /** Returns the key that lies so many roots after a cursor, or null if the range has fewer. */
    @Nullable
    String rootAfter(CapturedTable root, @Nullable String after, @Nullable String upTo, int roots) throws SQLException {
        TableIndex order = root.keyOrder();
        String where = new KeyConditions(root.id(), root.key(), null).between(order, after, upTo) + " ORDER BY "
                + order.order() + " LIMIT " + (roots - 1) + ", 1";
        SelectList selection = new SelectList(out);
        Supplier<byte[]> value = selection.add(root.key());
        List<String> found = new ArrayList<>();
        String sql = "SELECT " + selection.list() + " FROM " + root.id().quoted() + " WHERE " + where;
        selection.forEach(connection, sql, row -> found.add(new String(value.get(), UTF_8)));
        return found.isEmpty() ? null : found.get(0);
    }

    /** Returns null if the rows take too much memory. The next read then takes fewer roots. */
    private @Nullable List<RowImage> read(KeyedStatement statement, FromClause from, int roots, long maxBytes)
            throws SQLException {
        SelectList selection = new SelectList(out);
        Supplier<RowImage> image = selection.addImage(statement.result());
        ChunkBuffer buffer = new ChunkBuffer(LEEWAY * maxBytes);
        try {
            String sql = "SELECT " + selection.list() + " FROM " + from.sql();
            selection.forEach(
                    connection,
                    sql,
                    row -> buffer.add(image.get()) || buffer.rows().size() == 1);
        } catch (DataException e) {
            throw new SQLDataException(e.getMessage(), e); // It pauses this statement alone, as the server's errors do.
        }
        requireDistinctKeys(buffer.rows());
        if (buffer.isFull() && roots > 1) {
            rootsPerRead.put(
                    statement.result(),
                    Math.max(1, Math.min(roots, buffer.rows().size()) / LEEWAY));
            return null;
        }
        long fitting = maxBytes * roots / Math.max(1, buffer.bytes());
        long grown = Math.max((long) GROWTH * roots, rootsPerRead.getOrDefault(statement.result(), FIRST_ROOTS));
        rootsPerRead.put(statement.result(), (int) Math.max(1, Math.min(fitting, Math.min(grown, 1 << 20))));
        return buffer.rows();
    }

    private static void requireDistinctKeys(List<RowImage> rows) throws SQLException {
        Set<RowKey> seen = new HashSet<>();
        for (RowImage row : rows) {
            if (!seen.add(row.key())) {
                throw new SQLDataException(
                        "Two rows of its result have the key " + row.key() + ". Make one row of them with"
                                + " GROUP BY or a subquery, or name the columns that tell them apart in the setting key.");
            }
        }
    }
}
