package dev.millrace.transforms.bench;

import dev.millrace.core.MillraceConverter;
import dev.millrace.transforms.ConvertDate;
import dev.millrace.transforms.RenameFields;
import dev.millrace.transforms.SplitList;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.ReplaceField;
import org.apache.kafka.connect.transforms.TimestampConverter;
import org.apache.kafka.connect.transforms.Transformation;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Each of three transforms against the nearest of Connect's own, on the same rows. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 5, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
public class TransformsBenchmark {
    private static final int ROWS = 1024;

    @Param({"rename", "split", "date"})
    public String job;

    @Param({"millrace", "stock"})
    public String maker;

    private final Struct[] structs = new Struct[ROWS];
    private final byte[][] jsons = new byte[ROWS][];
    private final MillraceConverter converter = new MillraceConverter();
    private Transformation<SourceRecord> transform;
    private int next;

    @Setup
    public void setUp() {
        for (int i = 0; i < ROWS; i++) {
            structs[i] = Orders.row(i);
            jsons[i] = converter.fromConnectData(Orders.TOPIC, structs[i].schema(), structs[i]);
        }
        Map<String, String> rename = Map.of("renames", "email:contact");
        switch (maker + " " + job) {
            case "millrace rename" -> use(new RenameFields<>(), rename);
            case "millrace split" -> use(new SplitList<>(), Map.of("fields", "tags"));
            case "millrace date" -> use(new ConvertDate<>(), Map.of("fields", "created_ms", "from", "epoch_milli"));
            // Connect has no split. Its rename copies the row as a split must, and does nothing more.
            case "stock rename", "stock split" -> use(new ReplaceField.Value<>(), rename);
            case "stock date" ->
                use(
                        new TimestampConverter.Value<>(),
                        Map.of("field", "created_ms", "target.type", "string", "format", "yyyy-MM-dd'T'HH:mm:ss.SSSX"));
            default -> throw new IllegalArgumentException(maker + " " + job);
        }
    }

    /** The transform alone, on Connect's structs. */
    @Benchmark
    public SourceRecord struct() {
        return transform.apply(Orders.record(structs[next++ & (ROWS - 1)]));
    }

    /** From a row that stands on JSON, as Millrace's source makes it, to the converter's message. */
    @Benchmark
    public byte[] message() {
        SourceRecord shaped = transform.apply(Orders.record(Orders.TYPE.fromJson(jsons[next++ & (ROWS - 1)])));
        return converter.fromConnectData(Orders.TOPIC, shaped.valueSchema(), shaped.value());
    }

    private void use(Transformation<SourceRecord> chosen, Map<String, String> settings) {
        chosen.configure(settings);
        transform = chosen;
    }
}
