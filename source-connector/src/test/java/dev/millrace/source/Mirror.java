package dev.millrace.source;

import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.Json;
import dev.millrace.core.MillraceConverter;
import dev.millrace.core.Stamp;
import dev.millrace.core.Sweep;
import dev.millrace.source.metrics.SourceMetricsMXBean;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Wait;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.management.JMX;
import javax.management.MalformedObjectNameException;
import javax.management.ObjectName;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** The real task on a real server, with maps in place of Kafka and the index. It has a database of its own. */
final class Mirror implements AutoCloseable {
    private static final Wait WAIT =
            Wait.upTo(Duration.ofSeconds(Long.getLong("millrace.patience", 90))).every(Duration.ZERO);

    final Map<String, String> settings;
    private final Database database;
    private final String name;
    private final MillraceConverter converter = new MillraceConverter();
    private final Map<String, Map<String, Document>> byTable = new HashMap<>();
    private final List<String> emitted = new ArrayList<>();
    private Map<String, Object> latestOffset;
    private Map<String, Object> storedOffset;
    private MySqlSourceTask task;
    private int fences;

    Mirror(Database database, String name) {
        this.database = database;
        this.name = name;
        settings = Project.exampleSource(database, name, name + "\\..*");
        settings.putAll(Map.of("name", name, "reread.min.interval.ms", "100", "heartbeat.interval.ms", "1"));
        database.run("CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
        sql("CREATE TABLE fence (id INT PRIMARY KEY)");
    }

    String name() {
        return name;
    }

    void sql(String script) {
        database.run("USE " + name + ";\n" + script);
    }

    /** From the last {@link #storeOffset}, as after a crash. */
    void start() {
        close();
        OffsetStorageReader offsets = mock();
        when(offsets.offset(any())).thenReturn(storedOffset);
        SourceTaskContext context = mock();
        when(context.offsetStorageReader()).thenReturn(offsets);
        task = new MySqlSourceTask();
        task.initialize(context);
        task.start(settings);
    }

    void storeOffset() {
        storedOffset = latestOffset == null ? null : new HashMap<>(latestOffset);
    }

    /** Says whether there were any records. */
    boolean poll() {
        try {
            List<SourceRecord> records = task.poll();
            for (SourceRecord record : records == null ? List.<SourceRecord>of() : records) {
                apply(record);
                latestOffset = new HashMap<>(record.sourceOffset());
                task.commitRecord(record, new RecordMetadata(new TopicPartition(record.topic(), 0), 0, 0, 0, 0, 0));
            }
            return records != null;
        } catch (InterruptedException | IOException e) {
            throw new AssertionError(e);
        }
    }

    void pollUntil(BooleanSupplier reached) {
        WAIT.until("the source gets there", () -> {
            poll();
            return reached.getAsBoolean();
        });
    }

    /** Until a later write has come through, and the offset says that nothing is owed. Returns the changes since the last time. */
    List<String> catchUp() {
        String fence = Integer.toString(++fences);
        sql("INSERT INTO fence VALUES (" + fence + ")");
        pollUntil(() -> documents("fence").byId().containsKey(fence)
                && latestOffset.get("tables_pending").equals(0L));
        List<String> since =
                emitted.stream().filter(change -> !change.startsWith("fence")).toList();
        emitted.clear();
        return since;
    }

    /** A load can bring the fence before the stream has got there, so it may take a few turns. */
    void expect(String table, Supplier<Documents> want) {
        WAIT.untilNoProblem(() -> {
            catchUp();
            Optional<String> difference = withoutNulls(want.get()).differenceFrom(withoutNulls(documents(table)));
            return difference.map(text -> name + "." + table + ": " + text);
        });
    }

    Documents documents(String table) {
        Map<String, JsonNode> rows = new TreeMap<>();
        byTable.getOrDefault(table, Map.of()).forEach((id, document) -> rows.put(id, document.row));
        return new Documents(rows);
    }

    long passes() {
        try {
            ObjectName bean = new ObjectName("dev.millrace:type=mysql-source,connector=" + name + ",task=0");
            return JMX
                    .newMXBeanProxy(ManagementFactory.getPlatformMBeanServer(), bean, SourceMetricsMXBean.class)
                    .getPassesByReason()
                    .values()
                    .stream()
                    .mapToLong(count -> count)
                    .sum();
        } catch (MalformedObjectNameException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    public void close() {
        if (task != null) {
            task.stop();
            task = null;
        }
    }

    boolean isRunning() {
        return task != null;
    }

    private void apply(SourceRecord record) throws IOException {
        if (record.value() == null || record.headers().lastWithName(HeaderNames.HEARTBEAT) != null) {
            return;
        }
        Stamp stamp = Stamp.of(record);
        Map<String, Document> documents = byTable.computeIfAbsent(stamp.origin().table(), unused -> new HashMap<>());
        Sweep sweep = Sweep.of(record);
        if (sweep != null) {
            documents.values().removeIf(document -> document.seq < sweep.below());
            return;
        }
        String id = json(record.keySchema(), record.key())
                .valueStream()
                .map(JsonNode::asText)
                .collect(Collectors.joining(":"));
        JsonNode after = json(record.valueSchema(), record.value()).path("after");
        documents.compute(id, (unused, old) -> after.isNull() ? null : new Document(after, stamp.seq()));
        emitted.add(stamp.origin().table() + " " + id);
    }

    private JsonNode json(Schema schema, Object value) throws IOException {
        return Json.MAPPER.readTree(converter.fromConnectData("", schema, value));
    }

    /** A document from before a column was added lacks it, which counts as null. */
    private static Documents withoutNulls(Documents documents) {
        Map<String, JsonNode> rows = new TreeMap<>();
        documents.byId().forEach((id, row) -> rows.put(id, ((ObjectNode) row.deepCopy()).removeNulls()));
        return new Documents(rows);
    }

    private record Document(JsonNode row, long seq) {}
}
