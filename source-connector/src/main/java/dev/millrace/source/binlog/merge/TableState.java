package dev.millrace.source.binlog.merge;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.SweptTable;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Relation;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pending work and the current schema of one table. Every change marks the state for the next checkpoint. */
final class TableState extends SweptTable {
    final TableId id;
    final RereadTimer timer = new RereadTimer();
    private final Consumer<TableState> whenChanged;

    /** These rows changed in a way that the binlog does not show. */
    private final KeyQueue stale = new KeyQueue();

    /** These rows were sent while a transaction was changing them, so the sent copies may be too old. */
    private final KeyQueue unsettled = new KeyQueue();

    /** The read in flight took these keys from one of the other two queues. */
    private final KeyQueue reading = new KeyQueue();

    private @Nullable RereadReason wanted;
    private @Nullable PassProgress pass;
    private @Nullable TableTrouble trouble;
    private long fingerprint;
    private String outline;
    private @Nullable Relation table;

    private SchemaStatus schemaStatus = SchemaStatus.UNKNOWN;

    TableState(TableId id, StoredTableState stored, ErrorTolerance tolerance, Consumer<TableState> whenChanged) {
        super(stored.sweepBelow(), stored.partitions(), stored.sweepState(), tolerance);
        this.id = id;
        this.whenChanged = whenChanged;
        fingerprint = stored.fingerprint();
        outline = stored.outline();
        wanted = stored.wanted();
        pass = stored.pass();
        trouble = stored.trouble();
        stale.addAll(stored.keys());
    }

    /** Sets the schema. A running pass keeps its cursor if the rows or the schema are unchanged. */
    void define(Relation now, boolean rowsChanged) {
        table = now;
        topicSchema = now.topicSchema();
        fingerprint = now.fingerprint();
        outline = now.outline();
        schemaStatus = SchemaStatus.CERTAIN;
        trouble = null;
        if (pass != null) {
            boolean cursorHolds = !rowsChanged || pass.fingerprint() == fingerprint;
            pass = cursorHolds ? pass.at(fingerprint, pass.cursor(), 0) : null;
        }
        if (rowsChanged) {
            forgetKeys();
        }
        whenChanged.accept(this);
    }

    void doubt() {
        fingerprint = 0;
        schemaStatus = SchemaStatus.UNKNOWN;
        whenChanged.accept(this);
    }

    void leaveOut(TableTrouble cause, TopicSchema remains) {
        doubt();
        topicSchema = Objects.requireNonNullElse(topicSchema, remains);
        trouble = cause;
    }

    void drop(TopicSchema remains) {
        trouble = null;
        topicSchema = Objects.requireNonNullElse(topicSchema, remains);
        fingerprint = 0;
        schemaStatus = SchemaStatus.GONE;
        whenChanged.accept(this);
    }

    /** Cancels all re-reads, because the table is empty and the binlog will show every later row. */
    void forgetReads() {
        wanted = null;
        pass = null;
        forgetKeys();
    }

    void forgetKeys() {
        stale.clear();
        unsettled.clear();
        reading.clear();
        whenChanged.accept(this);
    }

    /** A user's request releases a held sweep and a doubt about the server holds one, so the later of them wins. */
    void queuePass(RereadReason reason) {
        boolean releases = reason == RereadReason.REQUESTED && wanted != RereadReason.FIRST_LOAD;
        if (wanted == null || (wanted.recurs() && !reason.isUnlikely()) || releases || reason.doubtsServer()) {
            wanted = reason;
            whenChanged.accept(this);
        }
    }

    /** Starts the queued pass, and returns why it was queued. */
    RereadReason beginPass(long nextSeq, long now) {
        RereadReason reason = Objects.requireNonNull(wanted);
        timer.passBegan(reason, now);
        wanted = null;
        pass = new PassProgress(nextSeq, fingerprint, null, reason == RereadReason.FIRST_LOAD, 0);
        whenChanged.accept(this);
        return reason;
    }

    void advancePass(TaskMessage.ChunkExtent chunk, int rows) {
        pass = chunk.last() ? null : pass().at(pass().fingerprint(), chunk.cursor(), rows);
        whenChanged.accept(this);
    }

    void queueKeys(Collection<RowKey> keys, boolean areUnsettled) {
        (areUnsettled ? unsettled : stale).addAll(keys);
        whenChanged.accept(this);
    }

    /** The taken keys stay in the offset until {@link #finishKeys}. */
    List<RowKey> takeKeys(boolean areUnsettled) {
        List<RowKey> keys = (areUnsettled ? unsettled : stale).take(ReadRequest.OfKeys.MAX_KEYS);
        reading.addAll(keys);
        return keys;
    }

    /** Ends the read in flight, and queues the keys that it left. Null stands for all the keys that it took. */
    void finishKeys(@Nullable List<RowKey> left, boolean areUnsettled) {
        List<RowKey> taken = reading.take(Integer.MAX_VALUE);
        queueKeys(left == null ? taken : left, areUnsettled);
    }

    void cancelKeys(List<KeyedChange> changes) {
        for (KeyedChange change : changes) {
            stale.remove(change.key());
            unsettled.remove(change.key());
        }
        whenChanged.accept(this);
    }

    /** Notes why the last read failed, or null if nothing keeps the table from being read. */
    void setTrouble(@Nullable TableTrouble cause) {
        trouble = cause;
        whenChanged.accept(this);
    }

    @Nullable
    TableTrouble trouble() {
        return trouble;
    }

    boolean hasKeysDue(long now) {
        return !stale.isEmpty() || isRecheckDue(now);
    }

    boolean isRecheckDue(long now) {
        return !unsettled.isEmpty() && timer.mayRecheck(now);
    }

    /** A table that is left out needs no pass until it can be read again. */
    boolean needsPass() {
        return (wanted != null || pass != null) && (trouble == null || isReadable());
    }

    boolean isInPass() {
        return pass != null;
    }

    /** Whether the pass that is running, or else the one that is queued, is the first load. */
    boolean isLoading() {
        return pass == null ? wanted == RereadReason.FIRST_LOAD : pass.isLoad();
    }

    String topic() {
        return table().topicSchema().topic();
    }

    boolean hasChunkDue(long now) {
        return pass != null || (wanted != null && timer.mayBeginPass(wanted, now));
    }

    PassProgress pass() {
        return Objects.requireNonNull(pass);
    }

    boolean isReadable() {
        return schemaStatus == SchemaStatus.CERTAIN;
    }

    boolean isGone() {
        return schemaStatus == SchemaStatus.GONE;
    }

    /** Returns the latest schema. */
    Relation table() {
        return Objects.requireNonNull(table);
    }

    long keyBytes() {
        return stale.bytes() + unsettled.bytes() + reading.bytes();
    }

    /** Keys that do not fit into the offset are stored as a queued pass. */
    StoredTableState save(boolean keysFit) {
        List<RowKey> keys = keysFit
                ? Stream.of(reading, stale, unsettled).flatMap(KeyQueue::stream).toList()
                : List.of();
        RereadReason reason = keysFit || wanted != null ? wanted : RereadReason.TOO_MANY_KEYS;
        return new StoredTableState(
                fingerprint,
                partitions(),
                reason,
                pass,
                sweepBelow(),
                sweepState(),
                keys,
                trouble,
                fingerprint == 0 ? "" : outline);
    }

    @Override
    public String toString() {
        return id.toString();
    }

    private enum SchemaStatus {
        CERTAIN,
        UNKNOWN,
        GONE
    }
}
