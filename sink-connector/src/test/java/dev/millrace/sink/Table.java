package dev.millrace.sink;

import dev.millrace.core.Envelope;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.MillraceConverter;
import dev.millrace.core.Op;
import dev.millrace.core.Origin;
import dev.millrace.core.RowType;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.SourceBlock;
import dev.millrace.core.Sweep;
import dev.millrace.core.SweepCause;
import dev.millrace.core.ValueKind;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.sink.SinkRecord;

/** Makes the records that the source would send for a table keyed by {@code id}. Rows are JSON with ' for ". */
final class Table {
    private static final AtomicLong SEQ = new AtomicLong(1_750_000_000_000_000_000L);
    private static final RowType KEY =
            new RowType(SchemaBuilder.struct().field("id", Schema.INT32_SCHEMA).build());

    final Origin origin;
    int partition;
    long run = 1;
    String connector = "source";
    /** The timestamp of the next record. */
    long millis = System.currentTimeMillis();

    private final MillraceConverter converter = new MillraceConverter();
    private final RowType type;
    private final Envelope envelope;

    /** {@code columns} alternate between a name and a {@link ValueKind} or a schema. */
    Table(String name, Object... columns) {
        this(new Origin("main", "shop", name), columns);
    }

    Table(Origin origin, Object... columns) {
        this.origin = origin;
        SchemaBuilder row = Envelope.row(topic()).field("id", Schema.INT32_SCHEMA);
        for (int i = 0; i < columns.length; i += 2) {
            row.field(
                    (String) columns[i],
                    columns[i + 1] instanceof ValueKind kind
                            ? kind.builder().optional().build()
                            : (Schema) columns[i + 1]);
        }
        type = new RowType(row.build());
        envelope = new Envelope(topic(), type.schema());
    }

    static long nextSeq() {
        return SEQ.addAndGet(SeqStamp.SEQ_STEP);
    }

    static String json(String text) {
        return text.replace('\'', '"');
    }

    /** Also the default index. */
    String topic() {
        return origin.shard().isEmpty() ? origin.toString() : origin.name() + "." + origin.table();
    }

    Table on(int number) {
        partition = number;
        return this;
    }

    /** A row without its earlier image, as a re-read sends it. */
    SinkRecord read(String row) {
        return change(Op.READ, row(row).getInt32("id"), null, row(row));
    }

    /** A row of a pass that began at {@code below}, in which the sink may skip unchanged rows. */
    SinkRecord readIn(long below, String row) {
        SinkRecord record = read(row);
        record.headers().addString(HeaderNames.SKIPPING_PASS, Long.toString(below));
        return record;
    }

    SinkRecord update(String before, String after) {
        return change(Op.UPDATE, row(after).getInt32("id"), row(before), row(after));
    }

    SinkRecord delete(int id) {
        return change(Op.DELETE, id, null, null);
    }

    /** The tombstone of a delete. */
    SinkRecord tombstone(SinkRecord delete) {
        SinkRecord record = new SinkRecord(topic(), partition, KEY.schema(), delete.key(), null, null, 0);
        SeqStamp.of(delete).addTo(record.headers());
        return record;
    }

    SinkRecord marker(long below, int partitions) {
        SinkRecord record = change(Op.MARKER, -1, null, null);
        new Sweep(below, partitions).addTo(record.headers());
        return record;
    }

    /** The marker of a pass that began at {@code below}. {@code ranges} has a first and an end offset for each partition. */
    SinkRecord marker(SweepCause.Kind kind, long below, long doubtBelow, long... ranges) {
        SinkRecord record = marker(below, Math.max(1, ranges.length / 2));
        new SweepCause(
                        kind,
                        "a test",
                        connector,
                        doubtBelow,
                        IntStream.range(0, ranges.length / 2)
                                .mapToObj(i -> new SweepCause.OffsetRange(ranges[2 * i], ranges[2 * i + 1]))
                                .toList())
                .addTo(record.headers());
        return record;
    }

    private Struct row(String row) {
        return type.fromJson(json(row).getBytes(StandardCharsets.UTF_8));
    }

    private SinkRecord change(Op op, int id, Struct before, Struct after) {
        long now = System.currentTimeMillis();
        long seq = nextSeq();
        Struct source = new SourceBlock("mysql", origin, run, SourceBlock.Moment.outsideTheLog(now), new JsonBuffer())
                .with(seq);
        RecordHeaders headers = new RecordHeaders();
        byte[] message = converter.fromConnectData(
                topic(), headers, envelope.schema(), envelope.of(op, before, after, source, now));
        SchemaAndValue value = converter.toConnectData(topic(), headers, message);
        SinkRecord record = new SinkRecord(
                topic(),
                partition,
                KEY.schema(),
                KEY.fromValues(id),
                value.schema(),
                value.value(),
                0,
                millis++,
                TimestampType.CREATE_TIME);
        if (!origin.shard().isEmpty()) {
            new SeqStamp(origin, run, seq).addTo(record.headers());
        }
        return record;
    }
}
