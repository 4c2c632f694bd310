package dev.millrace.source.api;

import dev.millrace.core.Op;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.core.Sweep;
import dev.millrace.core.SweepCause;
import dev.millrace.source.document.DocumentReader;
import dev.millrace.source.document.JoinedDocument;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RecordEmitter;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.SourcePartition;
import dev.millrace.source.emit.SourceTerms;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.Chunk;
import dev.millrace.source.mysql.table.FromClause;
import dev.millrace.source.mysql.table.KeyLookupResult;
import dev.millrace.source.mysql.table.KeyedReader;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.mysql.table.Relation;
import dev.millrace.source.mysql.table.RowImage;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/**
 * A table, a joined document or a statement, and the records that its source would make of its rows. Each read is one
 * short transaction, and throws {@link dev.millrace.source.emit.RedefinedException} if the schema has changed.
 */
public final class TableRows {
    private static final SourcePartition NO_OFFSET = new SourcePartition(Map.of(), Map.of());

    private static final long MAX_BYTES = 4 << 20;

    private final ReadSession session;
    private final DocumentReader documents;
    private final Relation relation;
    /** A statement's result, or null for a table or a joined document. */
    private final @Nullable FromClause result;

    public TableRows(ReadSession session, Relation relation, @Nullable FromClause result) {
        this.session = session;
        documents = new DocumentReader(session);
        this.relation = relation;
        this.result = result;
    }

    public TableId id() {
        return relation.id();
    }

    public TopicSchema feed() {
        return relation.feed();
    }

    /** Why it cannot be read, and the remedy; null if it can. */
    public @Nullable String problem() {
        return relation instanceof CapturedTable table ? table.problem() : null;
    }

    /** The server's guess, or 0. */
    public long estimatedRows() {
        TableId table = relation instanceof JoinedDocument document ? document.rootId() : id();
        return Math.max(0, session.ask("estimate the size of " + table, () -> session.estimateRows(table)));
    }

    public Chunk next(@Nullable String after, int maxRows) {
        return session.read("read " + id(), () -> {
            if (relation instanceof JoinedDocument document) {
                return documents.next(document, after, null, maxRows, MAX_BYTES);
            }
            return result == null
                    ? session.rows().next((CapturedTable) relation, after, null, maxRows, MAX_BYTES)
                    : readerOf(result).next(after, maxRows, MAX_BYTES);
        });
    }

    public KeyLookupResult byKeys(List<RowKey> keys) {
        return session.read("read " + id(), () -> {
            if (relation instanceof JoinedDocument document) {
                return documents.byKeys(document, keys, MAX_BYTES);
            }
            return result == null
                    ? session.rows().byKeys((CapturedTable) relation, keys, MAX_BYTES)
                    : readerOf(result).byKeys(keys, MAX_BYTES);
        });
    }

    /** One record for each row, in their order. */
    public List<SourceRecord> records(List<RowImage> rows, Op op, Moment moment) {
        List<KeyedChange> changes = rows.stream()
                .map(row -> new KeyedChange(op, Objects.requireNonNull(row.key()), null, row.json()))
                .toList();
        RecordEmitter emitter = emitter(moment.millis());
        emitter.changes(NO_OFFSET, feed(), moment, changes, receipt -> {});
        return emitter.takeAll();
    }

    /** A sweep marker, which shows where the rows go even if there are none. */
    public SourceRecord marker() {
        RecordEmitter emitter = emitter(System.currentTimeMillis());
        emitter.markers(NO_OFFSET, feed(), new Sweep(1, 1), SweepCause.UNKNOWN, receipt -> {});
        return emitter.takeAll().get(0);
    }

    private RecordEmitter emitter(long millis) {
        RecordEmitter emitter = new RecordEmitter(
                SourceTerms.MYSQL,
                new EmitSettings(feed().origin().name(), false, true, 0, Long.MAX_VALUE, Long.MAX_VALUE));
        emitter.beginRun(millis * 1_000_000);
        return emitter;
    }

    private KeyedReader readerOf(FromClause statement) throws SQLException {
        session.connection().setCatalog(id().db());
        return new KeyedReader(session.connection(), (CapturedTable) relation, statement);
    }
}
