package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.HeaderNames;
import dev.millrace.core.MillraceConverter;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.Sweep;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.management.JMX;
import javax.management.ObjectName;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;

/** A source connector's real tasks in this JVM, with maps in place of Kafka and the index. For one thread. */
public final class SourceRun implements AutoCloseable {
    private static final Wait WAIT =
            Wait.upTo(Duration.ofSeconds(Long.getLong("millrace.patience", 90))).every(Duration.ZERO);

    private final Supplier<SourceConnector> connectors;
    private final Map<String, String> settings;
    private final MillraceConverter converter = new MillraceConverter();
    private final List<SourceTask> tasks = new ArrayList<>();
    private final Map<String, Map<String, Document>> byTable = new HashMap<>();
    private final Map<String, SeqStamp> latestStamps = new HashMap<>();
    private final Map<Map<String, ?>, Map<String, Object>> latestOffsets = new HashMap<>();
    private final Map<Map<String, ?>, Map<String, Object>> storedOffsets = new ConcurrentHashMap<>();
    private final List<String> sent = new ArrayList<>();

    public SourceRun(Supplier<SourceConnector> connectors, Map<String, String> settings) {
        this.connectors = connectors;
        this.settings = new HashMap<>(settings);
    }

    /** For the next start. */
    public Map<String, String> settings() {
        return settings;
    }

    /** Pairs of setting and value, for the next start. */
    public SourceRun set(String... pairs) {
        for (int i = 0; i < pairs.length; i += 2) {
            settings.put(pairs[i], pairs[i + 1]);
        }
        return this;
    }

    /** What validation has against the settings, by setting. */
    public Map<String, String> problems() {
        Map<String, String> problems = new TreeMap<>();
        connectors.get().validate(settings).configValues().stream()
                .filter(value -> !value.errorMessages().isEmpty())
                .forEach(value -> problems.put(value.name(), String.join("\n", value.errorMessages())));
        return problems;
    }

    /** From the offsets of the last {@link #storeOffsets}, as after a crash. */
    public void start() {
        close();
        latestOffsets.clear();
        SourceConnector connector = connectors.get();
        connector.start(settings);
        for (Map<String, String> own :
                connector.taskConfigs(Integer.parseInt(settings.getOrDefault("tasks.max", "1")))) {
            SourceTask task = (SourceTask) attempt(
                    "make a task", () -> connector.taskClass().getConstructor().newInstance());
            task.initialize(new Context(own, storedOffsets));
            task.start(own);
            tasks.add(task);
        }
    }

    public void storeOffsets() {
        storedOffsets.putAll(latestOffsets);
    }

    /** Given as Connect's REST interface shows them. */
    public void storeOffsets(String json) {
        for (JsonNode entry : Json.parse(json).required("offsets")) {
            storedOffsets.put(flat(entry.required("partition")), flat(entry.required("offset")));
        }
    }

    private static Map<String, Object> flat(JsonNode object) {
        Map<String, Object> fields = new HashMap<>();
        object.forEachEntry((name, value) -> fields.put(
                name,
                value.isNumber()
                        ? (Object) value.asLong()
                        : value.isBoolean() ? (Object) value.asBoolean() : value.asText()));
        return fields;
    }

    /** That of the partition's last record since the start; empty before the first. */
    public Map<String, Object> latestOffset(Map<String, ?> partition) {
        return latestOffsets.getOrDefault(partition, Map.of());
    }

    public boolean isRunning() {
        return !tasks.isEmpty();
    }

    /** To read or to edit. */
    public Map<Map<String, ?>, Map<String, Object>> storedOffsets() {
        return storedOffsets;
    }

    /** One poll of each task. Says whether there were any records. */
    public boolean poll() {
        boolean any = false;
        for (SourceTask task : tasks) {
            for (SourceRecord record :
                    attempt("poll", () -> Objects.requireNonNullElse(task.poll(), List.<SourceRecord>of()))) {
                any = true;
                apply(record);
                latestOffsets.put(record.sourcePartition(), new HashMap<>(record.sourceOffset()));
                attempt("acknowledge", () -> {
                    task.commitRecord(record, new RecordMetadata(new TopicPartition(record.topic(), 0), 0, 0, 0, 0, 0));
                    return true;
                });
            }
        }
        return any;
    }

    public void pollUntil(String goal, BooleanSupplier reached) {
        WAIT.until(goal, () -> {
            poll();
            return reached.getAsBoolean();
        });
    }

    /** Polls until the table's documents are these. An id is the key's values that are not null, joined by colons. */
    public void expect(String table, Documents want) {
        WAIT.untilNoProblem(() -> {
            poll();
            Optional<String> difference = want.differenceFrom(documents(table));
            return difference.map(text -> table + ": " + text);
        });
    }

    public Documents documents(String table) {
        Map<String, JsonNode> rows = new TreeMap<>();
        byTable.getOrDefault(table, Map.of()).forEach((id, document) -> rows.put(id, document.row));
        return new Documents(rows);
    }

    /** The table and id of each row that was sent. It may be cleared. */
    public List<String> sent() {
        return sent;
    }

    public <T> T metrics(String type, int task, Class<T> view) {
        String name = "dev.millrace:type=" + type + ",connector=" + settings.get("name") + ",task=" + task;
        return JMX.newMXBeanProxy(
                ManagementFactory.getPlatformMBeanServer(), attempt("name a bean", () -> new ObjectName(name)), view);
    }

    @Override
    public void close() {
        tasks.forEach(SourceTask::stop);
        tasks.clear();
    }

    private void apply(SourceRecord record) {
        if (record.value() == null || record.headers().lastWithName(HeaderNames.HEARTBEAT) != null) {
            return;
        }
        JsonNode after = json(record.valueSchema(), record.value()).path("after");
        SeqStamp stamp = Objects.requireNonNull(SeqStamp.of(record));
        String table = stamp.origin().table();
        SeqStamp before = latestStamps.put(table, stamp);
        if (before != null && (stamp.seq() <= before.seq() || stamp.run() < before.run())) {
            throw new TestbedException(stamp + " came after " + before);
        }
        Map<String, Document> documents = byTable.computeIfAbsent(table, unused -> new HashMap<>());
        Sweep sweep = Sweep.of(record);
        if (sweep != null) {
            documents
                    .values()
                    .removeIf(document ->
                            document.stamp.origin().equals(stamp.origin()) && document.stamp.seq() < sweep.below());
            return;
        }
        String id = json(record.keySchema(), record.key())
                .valueStream()
                .filter(part -> !part.isNull())
                .map(JsonNode::asText)
                .collect(Collectors.joining(":"));
        documents.compute(id, (unused, old) -> after.isNull() ? null : new Document(after, stamp));
        sent.add(table + " " + id);
    }

    private JsonNode json(@Nullable Schema schema, Object value) {
        return Json.parse(new String(
                Objects.requireNonNull(converter.fromConnectData("", schema, value)), StandardCharsets.UTF_8));
    }

    private record Document(JsonNode row, SeqStamp stamp) {}

    private record Context(Map<String, String> configs, Map<Map<String, ?>, Map<String, Object>> stored)
            implements SourceTaskContext, OffsetStorageReader {
        @Override
        public OffsetStorageReader offsetStorageReader() {
            return this;
        }

        @Override
        public <T> @Nullable Map<String, Object> offset(Map<String, T> partition) {
            return stored.get(partition);
        }

        @Override
        public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> partitions) {
            Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
            partitions.forEach(partition -> found.put(partition, stored.get(partition)));
            return found;
        }
    }
}
