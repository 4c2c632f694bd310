package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Wait;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import javax.management.JMException;
import javax.management.ObjectName;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkRecord;

/** Drives a task as a worker would, over a log of its own. */
final class Driver implements AutoCloseable {
    private static final Wait WAIT = Wait.upTo(Duration.ofSeconds(Long.getLong("millrace.patience", 120)))
            .every(Duration.ofMillis(20));
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    final FakeContext context = new FakeContext();
    final Map<TopicPartition, OffsetAndMetadata> committed = new HashMap<>();

    private final Search search;
    private final Map<String, String> settings = new HashMap<>();
    private final Map<TopicPartition, List<SinkRecord>> log = new HashMap<>();
    private ElasticsearchSinkTask task;

    /** {@code settings} alternate between names and values. */
    Driver(Search search, String... more) {
        this.search = search;
        settings.putAll(Map.of(
                "name",
                "test-" + NUMBERS.incrementAndGet(),
                "connection.url",
                search.url(),
                "retry.backoff.ms",
                "10",
                "retry.backoff.max.ms",
                "200"));
        for (int i = 0; i < more.length; i += 2) {
            settings.put(more[i], more[i + 1]);
        }
        start();
    }

    /** Appends the records to their partitions, and delivers them in one batch. */
    Driver put(SinkRecord... records) {
        List<SinkRecord> batch = new ArrayList<>();
        for (SinkRecord record : records) {
            TopicPartition partition = new TopicPartition(record.originalTopic(), record.kafkaPartition());
            if (!log.containsKey(partition)) {
                log.put(partition, new ArrayList<>());
                context.consumer.assign(log.keySet());
                context.consumer.updateBeginningOffsets(Map.of(partition, 0L));
                context.consumer.updateEndOffsets(Map.of(partition, 0L));
                log.forEach((each, held) -> context.consumer.seek(each, held.size()));
                task.open(Set.of(partition));
            }
            batch.add(placed(record, log.get(partition)));
            context.consumer.seek(partition, log.get(partition).size());
        }
        task.put(batch);
        return this;
    }

    /** Waits until every offset is committed. */
    Driver settle() {
        until("all is committed", this::commit);
        return this;
    }

    /** Whether every offset is committed now. */
    boolean commit() {
        Map<TopicPartition, OffsetAndMetadata> consumed = new HashMap<>();
        log.forEach((partition, records) -> consumed.put(partition, new OffsetAndMetadata(records.size())));
        committed.putAll(task.preCommit(consumed));
        return consumed.keySet().stream()
                .allMatch(partition -> position(partition) == log.get(partition).size());
    }

    void until(String goal, BooleanSupplier reached) {
        WAIT.until(goal, () -> {
            task.put(List.of());
            return reached.getAsBoolean();
        });
    }

    void awaitRetries(int more) {
        long enough = metric("Retried") + more;
        until("writes are retried", () -> metric("Retried") >= enough);
    }

    /** Delivers the records, and returns the problem that the task reports while it goes on. */
    String problem(SinkRecord... records) {
        put(records).until("a problem is reported", () -> {
            commit();
            return !problems().isEmpty();
        });
        return problems().get(0);
    }

    List<String> problems() {
        return committed.values().stream()
                .map(offset -> CommitMetadata.of(offset).problem())
                .filter(problem -> !problem.isEmpty())
                .toList();
    }

    /** Delivers the records, and returns the message that the task stops with. */
    String failure(SinkRecord... records) {
        Throwable thrown = catchThrowable(() -> put(records).settle());
        assertThat(thrown).isInstanceOf(ConnectException.class);
        return thrown.getMessage();
    }

    /** The partitions go to a new task, which reads on from the committed offsets. */
    void rebalance() {
        task.close(log.keySet());
        task.stop();
        start();
        reopen();
        log.forEach((partition, records) -> {
            context.consumer.seek(partition, records.size());
            long from = context.rewinds.getOrDefault(partition, position(partition));
            task.put(records.subList((int) from, records.size()));
        });
    }

    /** Restarts the task with other values for these settings, which are JSON with ' for ". */
    Driver reconfigure(String... more) {
        settle();
        for (int i = 0; i < more.length; i += 2) {
            settings.put(more[i], Table.json(more[i + 1]));
        }
        rebalance();
        return this;
    }

    /** Waits until the task reports a problem with this text. */
    void awaitProblem(String text) {
        until("it reports: " + text, () -> {
            commit();
            return problems().stream().anyMatch(problem -> problem.contains(text));
        });
    }

    /** Waits until this index serves the name, and the task reports nothing. */
    void awaitServing(String name, String index) {
        until(
                index + " serves",
                () -> commit()
                        && search.request("GET", "/" + name).has(index)
                        && metric("OutdatedIndices") == 0
                        && problems().isEmpty());
    }

    /** The task loses its partitions, is called once without any, and gets them back. */
    void rejoin() {
        task.close(log.keySet());
        context.consumer.assign(Set.of());
        task.put(List.of());
        context.consumer.assign(log.keySet());
        reopen();
    }

    private void reopen() {
        context.consumer.commitSync(committed);
        log.keySet().forEach(partition -> context.consumer.seek(partition, position(partition)));
        context.rewinds.clear();
        task.open(log.keySet());
    }

    long metric(String name) {
        try {
            ObjectName bean = new ObjectName("dev.millrace:type=sink,connector=" + settings.get("name") + ",task=0");
            return (Long) ManagementFactory.getPlatformMBeanServer().getAttribute(bean, name);
        } catch (JMException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Settles, and then the index must hold exactly these documents: a JSON object by id, with ' for ". */
    void expect(String index, String documents) {
        settle();
        expectNow(index, documents);
    }

    void expectNow(String index, String documents) {
        Map<String, JsonNode> want = new TreeMap<>();
        Json.parse(Table.json(documents)).forEachEntry(want::put);
        assertThat(new Documents(want).differenceFrom(Documents.inIndex(search, index)))
                .isEmpty();
    }

    /** A request that must succeed. */
    JsonNode http(String method, String path, String body) {
        JsonNode reply = search.request(method, path, Table.json(body));
        assertThat(reply.has("error")).as("%s %s: %s", method, path, reply).isFalse();
        return reply;
    }

    JsonNode mapping(String index) {
        return http("GET", "/" + index + "/_mapping", "").iterator().next().at("/mappings/properties");
    }

    @Override
    public void close() {
        task.stop();
    }

    private long position(TopicPartition partition) {
        return committed.getOrDefault(partition, new OffsetAndMetadata(0)).offset();
    }

    private void start() {
        task = new ElasticsearchSinkTask();
        task.initialize(context);
        task.start(settings);
    }

    private static SinkRecord placed(SinkRecord record, List<SinkRecord> partition) {
        SinkRecord placed = new SinkRecord(
                record.topic(),
                record.kafkaPartition(),
                record.keySchema(),
                record.key(),
                record.valueSchema(),
                record.value(),
                partition.size(),
                record.timestamp(),
                record.timestampType(),
                record.headers(),
                record.originalTopic(),
                record.kafkaPartition(),
                partition.size());
        partition.add(placed);
        return placed;
    }
}
