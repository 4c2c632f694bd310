package dev.millrace.sink;

import dev.millrace.core.Envelope;
import dev.millrace.core.Op;
import dev.millrace.core.Origin;
import dev.millrace.core.Stamp;
import dev.millrace.sink.read.Change;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** What the task knows of one partition. It outlives the task in the metadata of the committed offset. */
final class Progress {
    private static final String FORMAT = "millrace/1/";
    private static final Pattern METADATA = Pattern.compile(FORMAT + "(\\d{1,18})(.*)");

    private final TopicPartition partition;
    private final Runs runs;
    /** No record before this offset was missed. */
    private long accounted;

    private long lastOffset = -1;
    private final Map<Origin, Long> truncatedAt = new HashMap<>();
    private @Nullable Object deletedKey;
    private @Nullable Stamp deleteStamp;

    Progress(TopicPartition partition, OffsetAndMetadata start) {
        this.partition = partition;
        Matcher saved = METADATA.matcher(start.metadata());
        boolean ours = saved.matches();
        accounted = ours ? Math.max(start.offset(), Long.parseLong(saved.group(1))) : start.offset();
        runs = new Runs(ours ? saved.group(2) : "");
    }

    TopicPartition partition() {
        return partition;
    }

    Runs runs() {
        return runs;
    }

    long accounted() {
        return accounted;
    }

    /** A gap may be a transaction's marker, compaction or a filter, or else retention. Only the broker can say. */
    void arrive(long offset) {
        lastOffset = offset;
        if (offset <= accounted) {
            accounted = offset + 1;
        }
    }

    /** Negative before the first record. */
    long lastOffset() {
        return lastOffset;
    }

    /** Another partition has carried a truncate of the table. */
    void truncate(Origin origin, long seq) {
        truncatedAt.merge(origin, seq, Math::max);
    }

    boolean wasTruncated(Change change) {
        return change.seq() > 0 && change.seq() < truncatedAt.getOrDefault(change.origin(), 0L);
    }

    void accountUpTo(long offset) {
        accounted = offset;
    }

    /** Whether this is the tombstone that follows a delete, and so says nothing new. To be asked of every record. */
    boolean repeatsDelete(SinkRecord record, @Nullable Stamp stamp) {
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

    /** Connect commits no further than its last record, so the metadata says how far the log held nothing after it. */
    OffsetAndMetadata commit(long consumed, long firstUnfinished) {
        long offset = Math.min(consumed, firstUnfinished);
        return new OffsetAndMetadata(offset, FORMAT + (offset == consumed ? accounted : offset) + runs.textAt(offset));
    }
}
