package dev.millrace.source.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.Json;
import dev.millrace.core.Op;
import dev.millrace.core.Origin;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.core.Sweep;
import dev.millrace.core.SweepCause;
import dev.millrace.core.TopicNaming;
import dev.millrace.source.document.DocumentReader;
import dev.millrace.source.document.DocumentRoots;
import dev.millrace.source.document.JoinedDocument;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RecordEmitter;
import dev.millrace.source.emit.RedefinedException;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.SourcePartition;
import dev.millrace.source.emit.SourceTerms;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.Chunk;
import dev.millrace.source.mysql.table.FromClause;
import dev.millrace.source.mysql.table.KeyLookupResult;
import dev.millrace.source.mysql.table.KeySampler;
import dev.millrace.source.mysql.table.KeyedReader;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.mysql.table.Relation;
import dev.millrace.source.mysql.table.RowImage;
import dev.millrace.source.mysql.table.TableKeys;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A table, a joined document or a statement, and the records that its source would make of its rows. Each read is one
 * short transaction, and throws {@link AlteredException} if the table schema has changed.
 */
public final class TableRows {
    private static final SourcePartition NO_OFFSET = new SourcePartition(Map.of(), Map.of());

    private static final long MAX_BYTES = 4 << 20;

    private final ReadSession session;
    private final DocumentReader documents;
    private final Relation relation;
    /** A statement's result, or null for a table or a joined document. */
    private final @Nullable FromClause result;

    /** The table has been altered since it was listed, so the caller must list the tables again. */
    public static final class AlteredException extends RuntimeException {}

    TableRows(ReadSession session, Relation relation, @Nullable FromClause result) {
        this.session = session;
        documents = new DocumentReader(session);
        this.relation = relation;
        this.result = result;
    }

    TableId id() {
        return relation.id();
    }

    /** The name in MySQL, as {@code db.table}, or that of a joined document. */
    public String name() {
        return id().toString();
    }

    public String shortName() {
        return id().withoutShard().table();
    }

    public boolean isJoined() {
        return relation instanceof JoinedDocument;
    }

    public Origin origin() {
        return relation.topicSchema().origin();
    }

    public String topic() {
        return relation.topicSchema().topic();
    }

    public Schema rowSchema() {
        return relation.topicSchema().rowType().schema();
    }

    /** Returns why the table cannot be read, with the remedy, or null if it can. */
    public @Nullable String problem() {
        return relation instanceof CapturedTable table ? table.problem() : null;
    }

    /** Says for each table of a document what a change to it costs. A plain table has no such costs. */
    public List<String> costs() {
        return relation instanceof JoinedDocument document ? document.costs() : List.of();
    }

    /** Names the indexes that a document's statement would gain from, each with its CREATE INDEX. */
    public List<String> missingIndexes() {
        return relation instanceof JoinedDocument document ? document.missingIndexes() : List.of();
    }

    /** Returns the key's columns if two rows have the same values in them, and otherwise none. This may scan many rows. */
    public List<String> repeatedKey() {
        if (!(relation instanceof CapturedTable table) || table.problem() != null || TableKeys.isEnforced(table)) {
            return List.of();
        }
        boolean repeats = read(() -> {
            session.connection().setCatalog(id().db());
            return TableKeys.repeats(session.connection(), table, result == null ? FromClause.of(id()) : result);
        });
        return repeats ? table.keyColumns() : List.of();
    }

    /** The server's estimate, or 0 if it has none. */
    public long estimatedRows() {
        TableId table = relation instanceof JoinedDocument document ? document.rootId() : id();
        return Math.max(0, session.ask("estimate the size of " + table, () -> session.estimateRows(table)));
    }

    /** The fields that tell its rows apart. A shard's own come first. */
    public List<Field> keyFields() {
        return TopicNaming.keyColumns(relation.topicSchema().keyType().schema());
    }

    /** Returns an object of key fields as records have it, or nothing if it is another shard's. Throws DataException if no row could have it. */
    public Optional<String> parseKey(JsonNode given) {
        RowKey key = relation.parseKey(
                given instanceof ObjectNode fields ? fields.deepCopy().without(TopicNaming.KEY_FIELD) : given);
        JsonNode parsed = Json.treeOrMissing(key.json(), key.json().length);
        boolean isOwn = !(relation instanceof JoinedDocument document)
                || new DocumentRoots(session, document)
                        .shardFields().stream()
                                .allMatch(field -> !given.has(field)
                                        || given.path(field)
                                                .asText()
                                                .equals(parsed.path(field).asText()));
        return isOwn ? Optional.of(key.toString()) : Optional.empty();
    }

    /** A few dozen keys from all over the table, or none if they cannot be had without a scan. */
    public List<String> sampleKeys() {
        List<RowKey> keys = read(() -> {
            if (relation instanceof JoinedDocument document) {
                return new DocumentRoots(session, document).sampleKeys();
            }
            return result == null ? new KeySampler(session.connection(), (CapturedTable) relation).keys() : List.of();
        });
        return keys.stream().map(RowKey::toString).toList();
    }

    /** For a key that gives no row, names the condition of a document that keeps out a row which exists. */
    public Optional<String> whyNoRow(String key) {
        return relation instanceof JoinedDocument document
                ? read(() -> new DocumentRoots(session, document).whyNoDocument(new RowKey(key.getBytes(UTF_8))))
                : Optional.empty();
    }

    /** Makes the records of a delete, which show where the row's documents would be. */
    public List<SourceRecord> deletion(String key) {
        long now = System.currentTimeMillis();
        KeyedChange delete = new KeyedChange(Op.DELETE, new RowKey(key.getBytes(UTF_8)), null, null);
        RecordEmitter emitter = emitter(now, true);
        emitter.changes(NO_OFFSET, relation.topicSchema(), Moment.outsideTheLog(now), List.of(delete), receipt -> {});
        return emitter.takeAll();
    }

    public Batch first(int maxRows) {
        return new Batch(next(null, maxRows).rows());
    }

    public void forEachBatch(int maxRows, Consumer<Batch> action) {
        for (Chunk chunk = new Chunk(List.of(), null, false); !chunk.last(); ) {
            chunk = next(chunk.cursor(), maxRows);
            action.accept(new Batch(chunk.rows()));
        }
    }

    /** Reads the rows of some items, whose keys are JSON. Each batch comes with the items that it answers. */
    public <T> void forKeys(List<T> items, Function<T, String> keyOf, BiConsumer<List<T>, Batch> action) {
        List<RowKey> keys = items.stream()
                .map(item -> new RowKey(keyOf.apply(item).getBytes(UTF_8)))
                .toList();
        for (int done = 0; done < keys.size(); ) {
            KeyLookupResult found = byKeys(keys.subList(done, keys.size()));
            action.accept(items.subList(done, done + found.keysDone()), new Batch(found.rows()));
            done += found.keysDone();
        }
    }

    /** Makes a sweep marker, which shows where the rows would go even if the table has none. */
    public SourceRecord marker() {
        RecordEmitter emitter = emitter(System.currentTimeMillis(), false);
        emitter.markers(NO_OFFSET, relation.topicSchema(), new Sweep(1, 1), SweepCause.UNKNOWN, receipt -> {});
        return emitter.takeAll().get(0);
    }

    private Chunk next(@Nullable String after, int maxRows) {
        return read(() -> {
            if (relation instanceof JoinedDocument document) {
                return documents.next(document, after, null, maxRows, MAX_BYTES);
            }
            return result == null
                    ? session.rows().next((CapturedTable) relation, after, null, maxRows, MAX_BYTES)
                    : readerOf(result).next(after, maxRows, MAX_BYTES);
        });
    }

    private KeyLookupResult byKeys(List<RowKey> keys) {
        return read(() -> {
            if (relation instanceof JoinedDocument document) {
                return documents.byKeys(document, keys, MAX_BYTES);
            }
            return result == null
                    ? session.rows().byKeys((CapturedTable) relation, keys, MAX_BYTES)
                    : readerOf(result).byKeys(keys, MAX_BYTES);
        });
    }

    private <T> T read(ReadSession.Step<T> step) {
        try {
            return session.read("read " + id(), step);
        } catch (RedefinedException e) {
            throw new AlteredException();
        }
    }

    private RecordEmitter emitter(long millis, boolean tombstones) {
        ErrorTolerance tolerance = ErrorTolerance.of(Map.of(), 0);
        var settings =
                new EmitSettings(origin().name(), tombstones, true, 0, Long.MAX_VALUE, Long.MAX_VALUE, tolerance);
        RecordEmitter emitter = new RecordEmitter(SourceTerms.MYSQL, settings);
        emitter.beginRun(millis * 1_000_000);
        return emitter;
    }

    private KeyedReader readerOf(FromClause statement) throws SQLException {
        session.connection().setCatalog(id().db());
        return new KeyedReader(session.connection(), (CapturedTable) relation, statement);
    }

    /** The rows of one read. */
    public final class Batch {
        private final List<RowImage> rows;

        private Batch(List<RowImage> rows) {
            this.rows = rows;
        }

        public int size() {
            return rows.size();
        }

        public String key(int row) {
            return String.valueOf(rows.get(row).key());
        }

        public byte[] json(int row) {
            return Objects.requireNonNull(rows.get(row).json());
        }

        /** Makes one record for each row, in their order. */
        public List<SourceRecord> records(Op op, Moment moment) {
            List<KeyedChange> changes = rows.stream()
                    .map(row -> new KeyedChange(op, Objects.requireNonNull(row.key()), null, row.json()))
                    .toList();
            RecordEmitter emitter = emitter(moment.millis(), false);
            emitter.changes(NO_OFFSET, relation.topicSchema(), moment, changes, receipt -> {});
            return emitter.takeAll();
        }
    }
}
