package dev.millrace.source.emit;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.Op;
import dev.millrace.core.Origin;
import dev.millrace.core.Row;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.SourceBlock;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.core.Sweep;
import dev.millrace.core.SweepCause;
import dev.millrace.source.emit.TrackedRecord.Group;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Makes the records, and numbers them in the one order. Only the task's thread uses it. */
public final class RecordEmitter {
    private static final String HEARTBEAT_TOPIC = "__millrace-heartbeat.";

    final SourceTerms terms;
    private final EmitSettings settings;
    private final Deque<SendReceipt> unacknowledged = new ArrayDeque<>();
    private final RowSizeCheck sizes;
    private final JsonBuffer buffer = new JsonBuffer();
    private final RecordQueue unsent = new RecordQueue();
    private final Map<Map<String, ?>, Map<String, ?>> firstOffsets = new HashMap<>();
    private final Set<SourcePartition> awaitingHeartbeat = new LinkedHashSet<>();
    private long nextHeartbeatAt = Long.MIN_VALUE;
    /** Connect keeps each record until Kafka acknowledges it, and the producer's own limit counts only compressed bytes. */
    private long unacknowledgedBytes;

    private long run;
    private long seq;

    public RecordEmitter(SourceTerms terms, EmitSettings settings) {
        this.terms = terms;
        this.settings = settings;
        sizes = new RowSizeCheck(settings.maxRecordBytes(), terms);
    }

    public EmitSettings settings() {
        return settings;
    }

    public void beginRun(long firstSeq) {
        if (run == 0) {
            outrank(firstSeq);
        }
    }

    /** For a table that an earlier run, perhaps of another task, has numbered up to here: the sink drops a lower run. */
    public void outrank(long floor) {
        if (floor > run) {
            seq = Math.max(seq, floor + Math.floorMod(-floor, SeqStamp.SEQ_STEP));
            run = seq;
        }
    }

    public long nextSeq() {
        return seq;
    }

    public void changes(
            SourcePartition track,
            TopicSchema feed,
            Moment moment,
            List<KeyedChange> changes,
            Consumer<SendReceipt> whenAcknowledged) {
        int count = changes.size();
        long bytes = 0;
        for (KeyedChange change : changes) {
            count += hasTombstone(change) ? 1 : 0;
            bytes += change.heapBytes();
        }
        Group group = new Group(track, feed.topic(), expect(count, bytes, whenAcknowledged));
        Origin origin = feed.origin();
        changes.forEach(change -> sizes.check(origin, change, group.receipt()));
        long itsRun = run;
        long first = seq;
        seq += changes.size() * SeqStamp.SEQ_STEP;
        SourceBlock source = new SourceBlock(terms.connector(), origin, run, moment, buffer);
        Long now = group.millis();
        unsent.add(track, changes.size(), (records, i) -> {
            KeyedChange change = changes.get(i);
            long itsSeq = first + i * SeqStamp.SEQ_STEP;
            Row key = feed.keyType().fromJson(change.key().json());
            records.add(group.record(null, key, value(feed, change, source.with(itsSeq), now)));
            if (hasTombstone(change)) {
                TrackedRecord tombstone = group.record(null, key, null);
                new SeqStamp(origin, itsRun, itsSeq).addTo(tombstone.headers());
                records.add(tombstone);
            }
        });
    }

    /** Records that say nothing, but whose keys scatter them over the topic and so show its partitions. */
    void probes(SourcePartition track, TopicSchema feed, int from, int to, Consumer<SendReceipt> whenAcknowledged) {
        Group group = new Group(track, feed.topic(), expect(to - from, 0, whenAcknowledged));
        for (int i = from; i < to; i++) {
            signal(feed, group, null, "probe " + i).addString(HeaderNames.HEARTBEAT, "1");
        }
    }

    /** Probes for the given partitions, which must be known to exist. */
    void probes(
            SourcePartition track, TopicSchema feed, List<Integer> partitions, Consumer<SendReceipt> whenAcknowledged) {
        Group group = new Group(track, feed.topic(), expect(partitions.size(), 0, whenAcknowledged));
        for (int partition : partitions) {
            signal(feed, group, partition, "probe of " + partition).addString(HeaderNames.HEARTBEAT, "1");
        }
    }

    public void markers(
            SourcePartition track,
            TopicSchema feed,
            Sweep sweep,
            SweepCause cause,
            Consumer<SendReceipt> whenAcknowledged) {
        Group group = new Group(track, feed.topic(), expect(sweep.partitions(), 0, whenAcknowledged));
        // Under compaction, a pass's marker must not replace that of a TRUNCATE, since a sink may hold the former back.
        String token = cause.kind() == SweepCause.Kind.EMPTIED ? "emptied " : "sweep ";
        for (int partition = 0; partition < sweep.partitions(); partition++) {
            Headers headers = signal(feed, group, partition, token + partition);
            cause.addTo(headers);
            sweep.addTo(headers);
        }
    }

    /**
     * The records so far bring the track to this offset, and so the last of them carries it if it is the track's. Connect stores a
     * record's offset once Kafka has that record and all before it.
     */
    public void reach(SourcePartition track, Map<String, ?> reached) {
        track.offset = reached;
        unsent.endWith(track, reached);
        firstOffsets.putIfAbsent(track.partition, reached);
        awaitingHeartbeat.add(track);
    }

    /** Heartbeats go out even while records flow, since a transform may drop those, and their offsets with them. */
    public void heartbeatIfDue(long steadyMillis) {
        if (steadyMillis >= nextHeartbeatAt && !awaitingHeartbeat.isEmpty()) {
            heartbeat();
            nextHeartbeatAt = steadyMillis + settings.heartbeatMillis();
        }
    }

    /** Sends a heartbeat for each source partition whose offset has moved since its last one. */
    public void heartbeat() {
        if (settings.heartbeatMillis() > 0) {
            awaitingHeartbeat.forEach(track -> queue(track, heartbeatOf(settings, track)));
        }
        awaitingHeartbeat.clear();
    }

    /** A record that only carries an offset. It has no schemas and no value, so that any transform lets it by. */
    static TrackedRecord heartbeatOf(EmitSettings settings, SourcePartition track) {
        SendReceipt unread = new SendReceipt(1, 0, 0, unused -> {});
        Group group = new Group(track, HEARTBEAT_TOPIC + settings.topicPrefix(), unread);
        TrackedRecord record = group.record(null, track.partition, null);
        record.headers().addString(HeaderNames.HEARTBEAT, "1");
        return record;
    }

    /** The first offset that each source partition has reached. */
    public Map<Map<String, ?>, Map<String, ?>> firstOffsets() {
        return Map.copyOf(firstOffsets);
    }

    /** Tells those who wait for them of the receipts that are complete. */
    public void collectReceipts() {
        while (!unacknowledged.isEmpty() && unacknowledged.element().isComplete()) {
            SendReceipt receipt = unacknowledged.remove();
            unacknowledgedBytes -= receipt.heapBytes();
            receipt.complete();
        }
    }

    public boolean hasRoom() {
        return unacknowledgedBytes < settings.maxUnacknowledgedBytes();
    }

    public List<String> rowsPerhapsTooLarge() {
        return sizes.unacknowledged();
    }

    public int size() {
        return unsent.size();
    }

    /** The oldest records. A tombstone comes with its delete, and does not count. */
    public List<SourceRecord> take(int most) {
        return unsent.take(most);
    }

    public List<SourceRecord> takeAll() {
        return take(size());
    }

    private Object value(TopicSchema feed, KeyedChange change, Row source, Long now) {
        return feed.isTyped()
                ? feed.envelope()
                        .of(change.op(), image(feed, change.before()), image(feed, change.after()), source, now)
                : Envelope.untyped(change.op(), change.after(), source, now, buffer);
    }

    private Headers signal(TopicSchema feed, Group group, @Nullable Integer partition, String token) {
        long now = group.millis();
        Row source =
                new SourceBlock(terms.connector(), feed.origin(), run, Moment.outsideTheLog(now), buffer).with(seq);
        Row value = feed.envelope().of(Op.MARKER, null, null, source, now);
        // Tables may share a compacted topic, where one's marker must not replace another's.
        Headers headers =
                queue(group.track(), group.record(partition, feed.markerKey(feed.origin() + " " + token), value));
        new SeqStamp(feed.origin(), run, seq).addTo(headers);
        seq += SeqStamp.SEQ_STEP;
        return headers;
    }

    private SendReceipt expect(int records, long heapBytes, Consumer<SendReceipt> whenAcknowledged) {
        SendReceipt receipt = new SendReceipt(records, seq, heapBytes, whenAcknowledged);
        unacknowledged.add(receipt);
        unacknowledgedBytes += heapBytes;
        return receipt;
    }

    private Headers queue(SourcePartition track, TrackedRecord record) {
        unsent.add(track, 1, (records, unused) -> records.add(record));
        return record.headers();
    }

    private boolean hasTombstone(KeyedChange change) {
        return change.op() == Op.DELETE && settings.tombstones();
    }

    private static @Nullable Row image(TopicSchema feed, byte @Nullable [] json) {
        return json == null ? null : feed.rowType().fromJson(json);
    }
}
