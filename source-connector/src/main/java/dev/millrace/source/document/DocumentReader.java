package dev.millrace.source.document;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Chunk;
import dev.millrace.source.mysql.table.JoinQuery;
import dev.millrace.source.mysql.table.KeyLookupResult;
import dev.millrace.source.mysql.table.KeyedStatement;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.mysql.table.RowImage;
import dev.millrace.source.mysql.table.RowReader;
import dev.millrace.source.mysql.table.SchemaChangedException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Reads documents in batches: the root rows, and then one query for each embedded table. It needs a transaction. */
public final class DocumentReader {
    /** With more root rows than this, a pass costs less than reading them by key. */
    private static final int MAX_ROOTS = 150_000;

    private static final int FIRST_BATCH = 256;
    /** A batch is abandoned only when it takes this many times the requested bytes. */
    private static final int LEEWAY = 3;

    private final ReadSession session;
    private final Map<TableId, Integer> batchSizes = new HashMap<>();

    public DocumentReader(ReadSession session) {
        this.session = session;
    }

    public Chunk next(
            JoinedDocument document, @Nullable String after, @Nullable String upTo, int maxRows, long maxBytes)
            throws SQLException, SchemaChangedException {
        KeyedStatement statement = document.statement;
        RowReader rows = session.rows();
        while (true) {
            int most = Math.min(maxRows, batchSize(document));
            Chunk roots = statement == null
                    ? rows.next(document.root, after, upTo, most, maxBytes)
                    : rows.checked(document.tables, () -> rows.next(statement, after, upTo, most, maxBytes));
            List<RowImage> built = complete(document, roots.rows(), maxBytes);
            if (built != null) {
                return new Chunk(built, roots.cursor(), roots.last());
            }
        }
    }

    /** Returns the cursor that lies so many roots after another, or null if no index leads to one. */
    public @Nullable String cursorAfter(JoinedDocument document, @Nullable String after, int roots)
            throws SQLException {
        KeyedStatement statement = document.statement;
        return statement == null
                ? session.rows().cursorAfter(document.root, after, roots)
                : session.rows().cursorAfter(statement, after, roots);
    }

    public KeyLookupResult byKeys(JoinedDocument document, List<RowKey> keys, long maxBytes)
            throws SQLException, SchemaChangedException {
        KeyedStatement statement = document.statement;
        RowReader rows = session.rows();
        while (true) {
            List<RowKey> batch = keys.stream()
                    .limit(batchSize(document))
                    .map(document.shard::removed)
                    .toList();
            KeyLookupResult roots = statement == null
                    ? rows.byKeys(document.root, batch, maxBytes)
                    : rows.checked(document.tables, () -> rows.byKeys(statement, batch, maxBytes));
            List<RowImage> built = complete(document, roots.rows(), maxBytes);
            if (built != null) {
                return new KeyLookupResult(built, roots.keysDone());
            }
        }
    }

    /** Replaces each join key with the keys of its root rows. Returns empty if those are too many. */
    public Optional<List<RowKey>> roots(JoinedDocument document, List<RowKey> queued)
            throws SQLException, SchemaChangedException {
        Set<RowKey> roots = new LinkedHashSet<>(queued);
        if (!roots.removeIf(TableWatcher::isJoinKey)) {
            return Optional.of(queued);
        }
        return session.rows().checked(document.tables, () -> {
            for (TableWatcher watcher : document.watchers) {
                JoinQuery upwards = watcher.upwards;
                boolean complete = upwards == null
                        || session.rows().along(upwards, watcher.valuesAmong(queued), (root, unused) -> {
                            roots.add(document.shard.added(root));
                            return roots.size() <= MAX_ROOTS;
                        });
                if (!complete) {
                    return Optional.empty();
                }
            }
            return Optional.of(List.copyOf(roots));
        });
    }

    private int batchSize(JoinedDocument document) {
        return isWholeAsRead(document) ? Integer.MAX_VALUE : batchSizes.getOrDefault(document.id(), FIRST_BATCH);
    }

    private static boolean isWholeAsRead(JoinedDocument document) {
        return document.statement != null && document.embeds.isEmpty();
    }

    /** Makes documents of root rows. Returns null if a smaller batch must be read. */
    private @Nullable List<RowImage> complete(JoinedDocument document, List<RowImage> roots, long maxBytes)
            throws SQLException, SchemaChangedException {
        List<RowImage> built = isWholeAsRead(document)
                ? roots
                : session.rows()
                        .checked(document.tables, () -> build(document, roots, maxBytes))
                        .orElse(null);
        if (built == null) {
            return null;
        }
        built.forEach(one -> requireSize(document, one.key(), Objects.requireNonNull(one.json()).length));
        return document.shard.added(built);
    }

    /** Builds the documents. If they take too much memory, it returns empty and makes the next batch smaller. */
    private Optional<List<RowImage>> build(JoinedDocument document, List<RowImage> candidates, long maxBytes)
            throws SQLException {
        List<RowImage> roots = meetingTheCondition(document, candidates);
        List<RowKey> keys = keysOf(roots);
        DocumentAssembler assembler = new DocumentAssembler();
        for (EmbeddedField embedded :
                document.embeds.stream().flatMap(EmbeddedField::withDescendants).toList()) {
            for (JoinQuery query : embedded.queries) {
                boolean complete = session.rows().along(query, keys, (owner, row) -> {
                    assembler.add(embedded, owner, row);
                    return keys.size() == 1
                            ? assembler.jsonBytes() <= document.definition.maxBytes()
                            : assembler.heapBytes() <= LEEWAY * maxBytes;
                });
                if (!complete) {
                    requireSize(document, keys.get(0), keys.size() == 1 ? assembler.jsonBytes() : 0);
                    batchSizes.put(document.id(), Math.max(1, candidates.size() / 4));
                    return Optional.empty();
                }
            }
        }
        if (!candidates.isEmpty()) {
            long fitting = maxBytes * candidates.size() / Math.max(1, assembler.heapBytes());
            batchSizes.put(document.id(), (int) Math.max(
                    1, Math.min(fitting, Math.min(1 << 20, 4L * batchSize(document)))));
        }
        return Optional.of(roots.stream()
                .map(root -> assembler.document(root, document.embeds))
                .toList());
    }

    private List<RowImage> meetingTheCondition(JoinedDocument document, List<RowImage> roots) throws SQLException {
        if (document.rootFilter == null) {
            return roots;
        }
        Set<RowKey> met = new HashSet<>();
        session.rows().along(document.rootFilter, keysOf(roots), (key, unused) -> {
            met.add(key);
            return true;
        });
        return roots.stream().filter(root -> met.contains(root.key())).toList();
    }

    private static List<RowKey> keysOf(List<RowImage> rows) {
        return rows.stream().map(row -> Objects.requireNonNull(row.key())).toList();
    }

    private static void requireSize(JoinedDocument document, @Nullable RowKey root, long bytes) {
        if (bytes > document.definition.maxBytes()) {
            throw new ConnectException("The document " + document.id() + " of the row " + root + " in "
                    + document.rootId() + " is over " + document.definition.maxBytes()
                    + " bytes. Select or embed fewer rows or columns, or raise "
                    + DocumentSettings.MAX_BYTES + '.');
        }
    }
}
