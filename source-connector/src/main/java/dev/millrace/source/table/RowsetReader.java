package dev.millrace.source.table;

import dev.millrace.emit.Key;
import dev.millrace.source.column.Output;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads a statement's result by its key. Call it inside a transaction. */
public final class RowsetReader {
    private static final int KEYS_PER_QUERY = 200;

    private final Connection connection;
    private final Table table;
    private final Rowset from;
    private final Output out = new Output();

    public RowsetReader(Connection connection, Table table, Rowset from) {
        this.connection = connection;
        this.table = table;
        this.from = from;
    }

    public Chunk next(@Nullable String after, int maxRows, long maxBytes) throws SQLException {
        return new Pager(connection, table, table.paging(), from, out).page(after, null, maxRows, maxBytes);
    }

    /** The rows of as many of the keys as fit, and of one at least. */
    public Lookup byKeys(List<Key> keys, long maxBytes) throws SQLException {
        Selection selection = new Selection(out);
        Supplier<Image> image = selection.addImage(table);
        for (int count = Math.min(keys.size(), KEYS_PER_QUERY); ; count /= 2) {
            Haul haul = new Haul(maxBytes);
            String sql = "SELECT " + selection.list() + " FROM " + from.sql() + " WHERE "
                    + new Conditions(table.id(), table.key()).anyOf(keys.subList(0, count));
            selection.forEach(connection, from, sql, row -> haul.add(image.get()));
            if (count == 1 || !haul.isFull()) {
                return new Lookup(haul.rows(), count);
            }
        }
    }
}
