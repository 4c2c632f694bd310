package dev.millrace.source.emit;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.OldImage;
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
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** Makes a source's records, and gives each its seq. Only the task's thread uses it. */
public final class RecordEmitter {
    private static final String HEARTBEAT_TOPIC = "__millrace-heartbeat.";
    /** How many of a table's changes name the connector. One would do, but a transform may drop it. */
    private static final int NAMED_CHANGES = 64;

    final SourceTerms terms;
    private final EmitSettings settings;
    private final Deque<SendReceipt> unacknowledged = new ArrayDeque<>();
    private final RowSizeCheck sizes;
    private final JsonBuffer buffer = new JsonBuffer();
    private final RecordQueue unsent = new RecordQueue();
    private final Map<Map<String, ?>, Map<String, ?>> firstOffsets = new HashMap<>();
    private final Set<SourcePartition> awaitingHeartbeat = new LinkedHashSet<>();
    /** The markers' key schemas that have gone ahead of their tables' rows. */
    private final Set<Schema> registered = new HashSet<>();

    /** How many of each table's changes have named the connector in this run. */
    private final Map<Origin, Integer> namedChanges = new HashMap<>();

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

    /**
     * Begins a new run at or above {@code floor}, unless this run is already higher. An earlier run, perhaps of another
     * task, may have numbered a table up to there, and the sink drops the records of a lower run.
     */
    public void outrank(long floor) {
        if (floor > run) {
            seq = Math.max(seq, floor + Math.floorMod(-floor, SeqStamp.SEQ_STEP));
            run = seq;
            namedChanges.clear();
        }
    }

    public long nextSeq() {
        return seq;
    }

    public void changes(
            SourcePartition source,
            TopicSchema schema,
            Moment moment,
            List<KeyedChange> changes,
            Consumer<SendReceipt> whenAcknowledged) {
        changes(source, schema, moment, changes, 0, whenAcknowledged);
    }

    /** Queues changes that may belong to a pass. {@code skippingPass} comes from {@link SweptTable#skippingPass}. */
    public void changes(
            SourcePartition source,
            TopicSchema schema,
            Moment moment,
            List<KeyedChange> changes,
            long skippingPass,
            Consumer<SendReceipt> whenAcknowledged) {
        if (settings.keySchemas() == KeySchemas.OPEN && settings.sweeps() && registered.add(schema.markerKeySchema())) {
            probes(source, schema, 0, 1, unused -> {});
        }
        int count = changes.size();
        long bytes = 0;
        for (KeyedChange change : changes) {
            count += hasTombstone(change) ? 1 : 0;
            bytes += change.heapBytes();
        }
        Group group = new Group(source, schema.topic(), expect(count, bytes, whenAcknowledged));
        Origin origin = schema.origin();
        changes.forEach(change -> sizes.check(origin, change, group.receipt()));
        long itsRun = run;
        long first = seq;
        seq += changes.size() * SeqStamp.SEQ_STEP;
        SourceBlock block = new SourceBlock(terms.connector(), origin, run, moment, buffer);
        Long now = group.millis();
        String pass = skippingPass == 0 ? null : Long.toString(skippingPass);
        int named = takeNamed(origin, changes.size());
        unsent.add(source, changes.size(), (records, i) -> {
            KeyedChange change = changes.get(i);
            long itsSeq = first + i * SeqStamp.SEQ_STEP;
            Row key = schema.key(change.key());
            Struct before = change.lacksBefore()
                    ? OldImage.ofKey(schema.rowType().schema(), key)
                    : image(schema, change.before());
            TrackedRecord record = group.record(null, key, value(schema, change, before, block.with(itsSeq), now));
            if (change.lacksBefore()) {
                OldImage.markKeyOnly(record.headers());
            }
            if (!origin.shard().isEmpty()) {
                new SeqStamp(origin, itsRun, itsSeq).addTo(record.headers()); // The source block has no field for it.
            }
            if (pass != null) {
                record.headers().addString(HeaderNames.SKIPPING_PASS, pass);
            }
            if (i < named) {
                HeaderNames.addConnector(record.headers(), settings.tolerance().connector());
            }
            records.add(record);
            if (hasTombstone(change)) {
                TrackedRecord tombstone = group.record(null, key, null);
                new SeqStamp(origin, itsRun, itsSeq).addTo(tombstone.headers());
                records.add(tombstone);
            }
        });
    }

    /** Sends probes: empty records whose keys scatter them over the topic, and so show its partitions. */
    void probes(SourcePartition source, TopicSchema schema, int from, int to, Consumer<SendReceipt> whenAcknowledged) {
        Group group = new Group(source, schema.topic(), expect(to - from, 0, whenAcknowledged));
        for (int i = from; i < to; i++) {
            signal(schema, group, null, "probe " + i).addString(HeaderNames.HEARTBEAT, "1");
        }
    }

    /** Sends a probe to each of these partitions, which must be known to exist. */
    void probes(
            SourcePartition source,
            TopicSchema schema,
            List<Integer> partitions,
            Consumer<SendReceipt> whenAcknowledged) {
        Group group = new Group(source, schema.topic(), expect(partitions.size(), 0, whenAcknowledged));
        for (int partition : partitions) {
            signal(schema, group, partition, "probe of " + partition).addString(HeaderNames.HEARTBEAT, "1");
        }
    }

    public void markers(
            SourcePartition source,
            TopicSchema schema,
            Sweep sweep,
            SweepCause cause,
            Consumer<SendReceipt> whenAcknowledged) {
        Group group = new Group(source, schema.topic(), expect(sweep.partitions(), 0, whenAcknowledged));
        // Under compaction, a pass's marker must not replace that of a TRUNCATE, since a sink may hold the former back.
        String token = cause.kind() == SweepCause.Kind.EMPTIED ? "emptied " : "sweep ";
        for (int partition = 0; partition < sweep.partitions(); partition++) {
            Headers headers = signal(schema, group, partition, token + partition);
            cause.addTo(headers);
            sweep.addTo(headers);
        }
    }

    /**
     * Says that the records so far bring the source partition to this offset. The last queued record carries it if it
     * belongs to that partition. Connect stores an offset once Kafka has its record and all before it.
     */
    public void reach(SourcePartition source, Map<String, ?> reached) {
        source.offset = reached;
        unsent.endWith(source, reached);
        firstOffsets.putIfAbsent(source.partition, reached);
        awaitingHeartbeat.add(source);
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
            awaitingHeartbeat.forEach(source -> queue(source, heartbeatOf(settings, source)));
        }
        awaitingHeartbeat.clear();
    }

    /** A record that only carries an offset. It has no value, so that any transform lets it by. */
    static TrackedRecord heartbeatOf(EmitSettings settings, SourcePartition source) {
        SendReceipt unread = new SendReceipt(1, 0, 0, unused -> {});
        Group group = new Group(source, HEARTBEAT_TOPIC + settings.topicPrefix(), unread);
        TrackedRecord record = group.record(null, settings.keySchemas().heartbeatKey(source.partition), null);
        record.headers().addString(HeaderNames.HEARTBEAT, "1");
        return record;
    }

    /** The first offset that each source partition has reached. */
    public Map<Map<String, ?>, Map<String, ?>> firstOffsets() {
        return Map.copyOf(firstOffsets);
    }

    /** Reports the receipts that are complete. It does so in order, so no earlier record is still unacknowledged. */
    public void collectReceipts() {
        while (!unacknowledged.isEmpty() && unacknowledged.element().isComplete()) {
            SendReceipt receipt = unacknowledged.remove();
            unacknowledgedBytes -= receipt.heapBytes;
            receipt.whenComplete.accept(receipt);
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

    /** Takes the oldest records. A tombstone comes with its delete, and does not count. */
    public List<SourceRecord> take(int most) {
        return unsent.take(most);
    }

    public List<SourceRecord> takeAll() {
        return take(size());
    }

    /** Returns how many of the table's next changes name the connector. Without sweeps none do, since the sink could never
     * end its report of a second source. */
    private int takeNamed(Origin origin, int changes) {
        int named = settings.sweeps() ? Math.min(changes, NAMED_CHANGES - namedChanges.getOrDefault(origin, 0)) : 0;
        if (named > 0) {
            namedChanges.merge(origin, named, Integer::sum);
        }
        return named;
    }

    private Object value(TopicSchema schema, KeyedChange change, @Nullable Struct before, Row block, Long now) {
        return schema.isTyped()
                ? schema.envelope().of(change.op(), before, image(schema, change.after()), block, now)
                : Envelope.untyped(change.op(), change.after(), block, now, buffer);
    }

    private Headers signal(TopicSchema schema, Group group, @Nullable Integer partition, String token) {
        long now = group.millis();
        Row block =
                new SourceBlock(terms.connector(), schema.origin(), run, Moment.outsideTheLog(now), buffer).with(seq);
        Row value = schema.envelope().of(Op.MARKER, null, null, block, now);
        // Tables may share a compacted topic, where one's marker must not replace another's.
        Headers headers =
                queue(group.source(), group.record(partition, schema.markerKey(schema.origin() + " " + token), value));
        new SeqStamp(schema.origin(), run, seq).addTo(headers);
        seq += SeqStamp.SEQ_STEP;
        return headers;
    }

    private SendReceipt expect(int records, long heapBytes, Consumer<SendReceipt> whenAcknowledged) {
        SendReceipt receipt = new SendReceipt(records, seq, heapBytes, whenAcknowledged);
        unacknowledged.add(receipt);
        unacknowledgedBytes += heapBytes;
        return receipt;
    }

    private Headers queue(SourcePartition source, TrackedRecord record) {
        unsent.add(source, 1, (records, unused) -> records.add(record));
        return record.headers();
    }

    private boolean hasTombstone(KeyedChange change) {
        return change.op() == Op.DELETE && settings.tombstones();
    }

    private static @Nullable Row image(TopicSchema schema, byte @Nullable [] json) {
        return json == null ? null : schema.rowType().fromJson(json);
    }
}
