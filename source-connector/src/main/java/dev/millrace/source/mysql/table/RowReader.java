package dev.millrace.source.mysql.table;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.TableId;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Selects rows, without locks, as the same JSON that their binlog images give. A read may take several queries, so call
 * it inside a transaction. That also keeps DDL from coming between the rows and the check of their schema. It is not
 * thread-safe.
 */
public final class RowReader {
    /** A schema may go and come back between a refusal and its check, as when a dump is restored. */
    private static final int ATTEMPTS = 3;

    private static final int TABLE_DEFINITION_CHANGED = 1412;
    private static final Pattern NEXT_ID = Pattern.compile("(?m)^(\\).*?) AUTO_INCREMENT=\\d+");

    private final Connection connection;
    private final TableCatalog catalog;
    private final ValueWriter out = new ValueWriter();
    private final StatementReader statements;
    /** For each table, a hash of its last SHOW CREATE TABLE together with the schema that matched it. */
    private final Map<TableId, Long> confirmed = new HashMap<>();
    /** Such hashes without the table's name, so that tables which are alike share one catalog query. */
    private final Set<Long> explained = new HashSet<>();
    /** Rows tend to weigh what those before them did, so a later page takes one query. */
    private final Map<CapturedTable, Integer> rowsInLastPage = new WeakHashMap<>();

    public RowReader(Connection connection, TableCatalog catalog) {
        this.connection = connection;
        this.catalog = catalog;
        statements = new StatementReader(connection, out);
    }

    /**
     * Reads the rows after one cursor, and up to another if that is given. The chunk has at least one row unless none
     * is left, and ends with the row that reaches {@code maxBytes}.
     */
    public Chunk next(CapturedTable table, @Nullable String after, @Nullable String upTo, int maxRows, long maxBytes)
            throws SQLException, SchemaChangedException {
        // Whoever gives a bound knows that the range is about a chunk long.
        int likelyRows = upTo != null ? maxRows : after == null ? 1 : rowsInLastPage.getOrDefault(table, 1);
        Chunk chunk = checked(List.of(table), () -> reader(table).page(after, upTo, maxRows, maxBytes, likelyRows));
        if (!chunk.last()) {
            rowsInLastPage.put(table, chunk.rows().size());
        }
        return chunk;
    }

    /** Reads a statement's rows in the same way. The chunk may be empty although rows are left. */
    public Chunk next(
            KeyedStatement statement, @Nullable String after, @Nullable String upTo, int maxRows, long maxBytes)
            throws SQLException {
        return statements.next(statement, after, upTo, maxRows, maxBytes);
    }

    /** Returns the cursor that lies so many rows after another, or null if no index leads to one. It reads only keys. */
    public @Nullable String cursorAfter(CapturedTable table, @Nullable String after, int rows) throws SQLException {
        return reader(table).cursorAfter(after, rows);
    }

    /** The same for a statement, whose cursors count its roots. */
    public @Nullable String cursorAfter(KeyedStatement statement, @Nullable String after, int roots)
            throws SQLException {
        CapturedTable root = statement.root();
        return root == null || !root.keyOrder().sorted() ? null : statements.rootAfter(root, after, null, roots);
    }

    public KeyLookupResult byKeys(KeyedStatement statement, List<RowKey> keys, long maxBytes) throws SQLException {
        return statements.byKeys(statement, keys, maxBytes);
    }

    /** Reads the rows of as many keys as fit, and of one at least. A row's key may differ as its collation allows. */
    public KeyLookupResult byKeys(CapturedTable table, List<RowKey> keys, long maxBytes)
            throws SQLException, SchemaChangedException {
        return checked(List.of(table), () -> reader(table).byKeys(keys, maxBytes));
    }

    /**
     * Finds up to {@code limit} rows whose key in {@code by} is among the values, and returns their {@code wanted}
     * keys.
     */
    public List<RowKey> keysWhere(CapturedTable wanted, CapturedTable by, Collection<RowKey> values, int limit)
            throws SQLException {
        SelectList selection = new SelectList(out);
        Supplier<byte[]> key = selection.add(wanted.key());
        List<RowKey> found = new ArrayList<>();
        for (List<RowKey> left = List.copyOf(values); !left.isEmpty() && found.size() < limit; ) {
            List<RowKey> batch = KeyedReader.batch(left, KeyedReader.KEYS_PER_QUERY);
            String sql = reader(by).select(selection, batch) + " LIMIT " + (limit - found.size());
            selection.forEach(connection, sql, row -> found.add(new RowKey(key.get())));
            left = left.subList(batch.size(), left.size());
        }
        return found;
    }

    /** Passes on the owner's key and the last table's image for each result. Returns false if it was told to stop. */
    public boolean along(JoinQuery chain, List<RowKey> from, BiPredicate<RowKey, RowImage> wantsMore)
            throws SQLException {
        SelectList selection = new SelectList(out);
        int last = chain.steps().size() - 1;
        Supplier<byte[]> owner =
                selection.add(chain.steps().get(chain.owner()).table().key(), JoinQuery.alias(chain.owner()));
        Supplier<RowImage> image = selection.addImage(chain.steps().get(last).table(), JoinQuery.alias(last));
        boolean[] wanted = {true};
        for (List<RowKey> left = from; !left.isEmpty() && wanted[0]; ) {
            List<RowKey> batch = KeyedReader.batch(left, KeyedReader.KEYS_PER_QUERY);
            selection.forEach(connection, chain.sql(selection.list(), batch), row -> {
                wanted[0] = wantsMore.test(new RowKey(owner.get()), image.get());
                return wanted[0];
            });
            left = left.subList(batch.size(), left.size());
        }
        return wanted[0];
    }

    private KeyedReader reader(CapturedTable table) {
        return new KeyedReader(connection, table, table.paging(), FromClause.of(table.id()), out);
    }

    /** Runs a read, and makes sure that the tables still had these schemas. Errors name the first table. */
    public <T> T checked(List<CapturedTable> tables, Read<T> read) throws SQLException, SchemaChangedException {
        TableId first = tables.get(0).id();
        for (int attempt = 1; ; attempt++) {
            try {
                T result = read.run();
                for (CapturedTable table : tables) {
                    requireSameDefinition(table);
                }
                return result;
            } catch (SQLException e) {
                if (e.getErrorCode() == TABLE_DEFINITION_CHANGED) {
                    throw new SchemaChangedException(first); // The table was rebuilt since the transaction began.
                }
                if (MySqlErrors.isTransient(e)) {
                    throw e;
                }
                requireSameSchemas(tables);
                if (attempt == ATTEMPTS) {
                    throw e;
                }
            } catch (DataException e) {
                requireSameSchemas(tables);
                throw new DataException("A row of " + first + " cannot be read. " + e.getMessage(), e);
            }
        }
    }

    /**
     * Checks in a new transaction, since MySQL's catalog answers from the old snapshot while queries see new tables.
     */
    private void requireSameSchemas(List<CapturedTable> tables) throws SQLException, SchemaChangedException {
        Jdbc.run(connection, "COMMIT AND CHAIN");
        for (CapturedTable table : tables) {
            requireSameSchema(table);
        }
    }

    /**
     * SHOW CREATE TABLE is cheaper than the catalog's queries. Those run only if its answer is new, and so only once
     * for tables that are alike, as shards and tenants are. But it shows all emoji alike, so a table with such labels
     * always takes the catalog's queries.
     */
    private void requireSameDefinition(CapturedTable table) throws SQLException, SchemaChangedException {
        if (table.schema().columns().stream()
                .anyMatch(column -> !column.type().lookAlikeLabels().isEmpty())) {
            requireSameSchema(table);
            return;
        }
        String named = String.valueOf(
                Jdbc.text(connection, "SHOW CREATE TABLE " + table.id().quoted()));
        String name = "CREATE TABLE " + TableId.quote(table.id().table());
        String definition = NEXT_ID.matcher(named.startsWith(name) ? named.substring(name.length()) : named)
                .replaceAll("$1");
        Long both = Fingerprint.of(table.schemaFingerprint() + definition);
        if (!both.equals(confirmed.get(table.id()))) {
            if (!explained.contains(hash(definition, table))) {
                explained.add(hash(definition, requireSameSchema(table)));
            }
            confirmed.put(table.id(), both);
        }
    }

    private static long hash(String definition, CapturedTable table) {
        return Fingerprint.of(table.schema().signature(table.settings().rendering()) + '\0' + definition);
    }

    /** Returns the table as it is now. */
    private CapturedTable requireSameSchema(CapturedTable table) throws SQLException, SchemaChangedException {
        CapturedTable now = catalog.describe(connection, List.of(table.id())).get(table.id());
        if (now == null || now.schemaFingerprint() != table.schemaFingerprint()) {
            throw new SchemaChangedException(table.id());
        }
        return now;
    }

    public interface Read<T> {
        T run() throws SQLException;
    }
}
