package dev.millrace.sink;

import dev.millrace.core.Envelope;
import dev.millrace.core.Op;
import dev.millrace.core.Origin;
import dev.millrace.core.SeqStamp;
import dev.millrace.sink.event.ChangeEvent;
import dev.millrace.sink.flow.RejectedRecord;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** What the task knows of one partition. It outlives the task as {@link CommitMetadata}. */
final class PartitionProgress {
    /** Only this many fit into a commit's metadata. With more, a sweep cannot spare each, and is held. */
    static final int MAX_REJECTED_ROWS = 64;

    private static final int MAX_UNREADABLE_ROWS = 10_000;

    final TopicPartition partition;
    final OffsetGaps gaps;
    final SkippingPasses passes;
    final TableHistories tables;

    /** This is null once the task has read past its predecessor's commit. */
    @Nullable
    PassReplay replay;

    /** No commit stands for less than this, although a replay reads earlier records. */
    private long finishedAtStart;

    private final Map<Integer, RejectedRow> rejectedRows = new LinkedHashMap<>();
    /** Records that cannot be read and that no dead-letter queue takes. They hold back the commit. */
    private final Map<TableKey, RejectedRecord> unreadable = new LinkedHashMap<>();

    private final Map<Origin, Long> truncatedAt = new HashMap<>();
    private long lastOffset = -1;
    private boolean isUnread;
    private @Nullable Object deletedKey;
    private @Nullable SeqStamp deleteStamp;

    private record RejectedRow(long offset, long seq) {}

    private record TableKey(
            @Nullable Origin origin, @Nullable Object key) {
        /** Stands for all rows that no later record can be matched with. */
        static final TableKey UNKNOWN = new TableKey(null, null);

        static TableKey of(SinkRecord record, SeqStamp stamp) {
            return new TableKey(
                    stamp.origin(), record.key() instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : record.key());
        }
    }

    PartitionProgress(TopicPartition partition, OffsetAndMetadata start, SkippingPasses passes) {
        this.partition = partition;
        this.passes = passes;
        CommitMetadata saved = CommitMetadata.of(start);
        finishedAtStart = saved.skipping().finished();
        long offset = Math.max(start.offset(), finishedAtStart);
        gaps = new OffsetGaps(saved);
        isUnread = saved.accounted() == 0;
        // A commit stores no offsets for these. Those that lie after it are read and rejected again.
        saved.rejectedRows().forEach((row, seq) -> rejectedRows.put(row, new RejectedRow(offset - 1, seq)));
        tables = new TableHistories(partition.topic(), saved, offset);
    }

    /** Returns whether the offset has gone back, as it does when a topic is created anew. */
    boolean arrive(long offset, long millis) {
        boolean wentBack = offset <= lastOffset;
        finishedAtStart = Math.min(finishedAtStart, offset);
        if (wentBack) {
            passes.rewind(offset);
            tables.all().forEach(table -> table.rewind(offset));
            rejectedRows.values().removeIf(row -> row.offset >= offset);
            unreadable.values().removeIf(rejection -> rejection.recordRef().offset() >= offset);
        }
        lastOffset = offset;
        gaps.arrive(offset, millis);
        return wentBack;
    }

    /** The last record's offset is negative before the first record. */
    long lastOffset() {
        return lastOffset;
    }

    /** Returns true once, if no task of this sink has read the partition before. */
    boolean takeIsUnread() {
        boolean was = isUnread;
        isUnread = false;
        return was;
    }

    TableHistory table(Origin origin) {
        return tables.of(origin);
    }

    /** Notes a rejected row. The row exists, so a sweep must spare its document, although no pass renewed it. */
    void noteRejection(RejectedRecord rejection) {
        long offset = rejection.recordRef().offset();
        Integer rowHash = rejection.rowHash();
        if (rowHash == null) {
            gaps.miss(offset + 1);
            return;
        }
        rejectedRows.remove(rowHash);
        rejectedRows.put(rowHash, new RejectedRow(offset, rejection.seq()));
        if (rejectedRows.size() > MAX_REJECTED_ROWS) {
            Iterator<RejectedRow> oldest = rejectedRows.values().iterator();
            gaps.miss(oldest.next().offset + 1);
            oldest.remove();
        }
    }

    /** Keeps an unreadable record. Only if it has our stamp can a later record with the same key replace it. */
    void keepUnreadable(SinkRecord record, @Nullable SeqStamp stamp, RejectedRecord rejection) {
        boolean hasRoom = unreadable.size() < MAX_UNREADABLE_ROWS;
        unreadable.putIfAbsent(stamp != null && hasRoom ? TableKey.of(record, stamp) : TableKey.UNKNOWN, rejection);
    }

    void replaceUnreadable(SinkRecord record, SeqStamp stamp) {
        if (!unreadable.isEmpty()) {
            unreadable.remove(TableKey.of(record, stamp));
        }
    }

    /** From this offset on, the partition holds all of the table's rows, so its earlier records are not needed. */
    void noteWholeFrom(Origin origin, long offset) {
        table(origin).noteWholeFrom(offset);
        unreadable
                .entrySet()
                .removeIf(row -> origin.equals(row.getKey().origin)
                        && row.getValue().recordRef().offset() < offset);
    }

    Collection<RejectedRecord> unreadable() {
        return unreadable.values();
    }

    /** Notes that another partition has carried another tool's truncate of the table. */
    void truncate(Origin origin, long seq) {
        truncatedAt.merge(origin, seq, Math::max);
    }

    boolean wasTruncated(ChangeEvent change) {
        return change.seq() > 0 && change.seq() < truncatedAt.getOrDefault(change.origin(), 0L);
    }

    /** Whether this is the tombstone that follows a delete, and so is redundant. Every record must be passed here. */
    boolean repeatsDelete(SinkRecord record, @Nullable SeqStamp stamp) {
        Object value = record.value();
        boolean repeats = value == null
                && deletedKey != null
                && Objects.equals(stamp, deleteStamp)
                && Objects.deepEquals(deletedKey, record.key());
        boolean deletes = Op.DELETE.code().equals(Envelope.field(value, Envelope.OP)) && Envelope.is(value);
        deletedKey = deletes ? record.key() : null;
        deleteStamp = stamp;
        return repeats;
    }

    /** Returns the partition's current state, as a sweep needs it. */
    CommitMetadata state(long firstUnanswered) {
        long answered = Math.min(gaps.accounted(), firstUnanswered);
        return new CommitMetadata(
                gaps.accounted(),
                answered,
                gaps.missedUpTo(),
                0,
                rejectedSeqs(),
                "",
                Map.of(),
                TableSummary.NONE,
                SkippingPasses.Saved.NONE);
    }

    /** Builds the commit. Connect commits no further than its last record, so the metadata covers any gap after it. */
    OffsetAndMetadata commit(
            long consumed, long firstUnfinished, long firstUnanswered, String problem, int settings, long nowMillis) {
        long lowest = unreadable.values().stream()
                .mapToLong(rejection -> rejection.recordRef().offset())
                .reduce(Math.min(consumed, firstUnfinished), Math::min);
        long offset = Math.max(lowest, finishedAtStart);
        SkippingPasses.Saved skipping =
                passes.saveAt(offset, replay == null ? offset : replay.from(), settings, nowMillis, gaps);
        long accounted = offset >= consumed ? gaps.accounted() : offset;
        long answered = Math.min(gaps.accounted(), firstUnanswered);
        CommitMetadata metadata = new CommitMetadata(
                accounted,
                answered,
                gaps.missedUpTo(),
                gaps.readUpToMillis(),
                rejectedSeqs(),
                problem,
                tables.saveAt(offset),
                tables.summaryAt(offset),
                skipping);
        return new OffsetAndMetadata(Math.min(offset, consumed), metadata.text());
    }

    private Map<Integer, Long> rejectedSeqs() {
        Map<Integer, Long> seqs = new LinkedHashMap<>();
        rejectedRows.forEach((row, rejected) -> seqs.put(row, rejected.seq));
        return seqs;
    }
}
