package dev.millrace.source.binlog.merge;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.SweptTable;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Relation;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is still to be done for one table. Whoever changes it calls {@link TableStates#touch}. */
final class TableState extends SweptTable {
    final TableId id;
    /** Rows that have changed in a way that the log does not show. */
    final KeyQueue stale = new KeyQueue();
    /** Rows that were emitted while a transaction was changing them, and so may have gone out too old. */
    final KeyQueue unsettled = new KeyQueue();
    /** Taken from those two by the read in flight. */
    final KeyQueue reading = new KeyQueue();

    @Nullable
    RereadReason wanted;

    @Nullable
    PassProgress pass;

    @Nullable
    TableTrouble trouble;

    private long fingerprint;
    private @Nullable Relation table;
    private @Nullable TopicSchema feed;
    private Layout layout = Layout.UNKNOWN;

    TableState(TableId id, StoredTableState saved, ErrorTolerance tolerance) {
        super(saved.sweepBelow(), saved.partitions(), saved.sweepState(), tolerance);
        this.id = id;
        fingerprint = saved.fingerprint();
        wanted = saved.wanted();
        pass = saved.pass();
        trouble = saved.trouble();
        stale.addAll(saved.keys());
    }

    /** A pass keeps its place if the rows before its cursor are as they were, or a later pass will see to them. */
    void define(Relation now, boolean rowsChanged) {
        table = now;
        feed = now.feed();
        fingerprint = now.fingerprint();
        layout = Layout.CERTAIN;
        trouble = null;
        if (pass != null) {
            boolean cursorHolds = !rowsChanged || pass.fingerprint() == fingerprint;
            pass = cursorHolds ? new PassProgress(pass.below(), fingerprint, pass.cursor()) : null;
        }
        if (rowsChanged) {
            forgetKeys();
        }
    }

    void doubt() {
        fingerprint = 0;
        layout = Layout.UNKNOWN;
    }

    void leaveOut(TableTrouble cause, TopicSchema remains) {
        doubt();
        feed = Objects.requireNonNullElse(feed, remains);
        trouble = cause;
    }

    boolean isLeftOut() {
        return trouble != null && !isReadable();
    }

    void drop(TopicSchema remains) {
        trouble = null;
        feed = Objects.requireNonNullElse(feed, remains);
        fingerprint = 0;
        layout = Layout.GONE;
    }

    /** The table is empty at this position, so the log will tell of every row from here on. */
    void forgetReads() {
        wanted = null;
        pass = null;
        forgetKeys();
    }

    void forgetKeys() {
        stale.clear();
        unsettled.clear();
        reading.clear();
    }

    /** A request releases a held sweep, so of a request and a doubt about the server, the later one must count. */
    void want(RereadReason reason) {
        boolean releases = reason == RereadReason.REQUESTED && wanted != RereadReason.FIRST_LOAD;
        if (wanted == null || wanted.recurs() || releases || reason.doubtsServer()) {
            wanted = reason;
        }
    }

    boolean isReadable() {
        return layout == Layout.CERTAIN;
    }

    @Override
    public boolean isAddressable() {
        return feed != null;
    }

    boolean isGone() {
        return layout == Layout.GONE;
    }

    boolean isOver() {
        return isGone() && sweepBelow() == 0;
    }

    /** The latest layout. */
    Relation table() {
        return Objects.requireNonNull(table);
    }

    @Override
    public TopicSchema feed() {
        return Objects.requireNonNull(feed);
    }

    long keyBytes() {
        return stale.bytes() + unsettled.bytes() + reading.bytes();
    }

    /** Keys that do not fit the offset are saved as a pass. */
    StoredTableState save(boolean keysFit) {
        List<RowKey> keys = keysFit
                ? Stream.of(reading, stale, unsettled).flatMap(KeyQueue::stream).toList()
                : List.of();
        RereadReason reason = keysFit || wanted != null ? wanted : RereadReason.TOO_MANY_KEYS;
        return new StoredTableState(fingerprint, partitions(), reason, pass, sweepBelow(), sweepState(), keys, trouble);
    }

    @Override
    public String toString() {
        return id.toString();
    }

    private enum Layout {
        CERTAIN,
        UNKNOWN,
        GONE
    }
}
