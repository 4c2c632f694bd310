package dev.millrace.acceptance;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Topics;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

/** What the sink needs a real worker and broker to show. */
class SinkIT {
    private static final String TABLE =
            "CREATE TABLE t (id INT PRIMARY KEY, a INT); INSERT INTO t VALUES (1, 1), (2, 2)";

    private final Stack stack = SharedStack.withoutStrayPasses();
    private int lastValue = 100;

    @Test
    void stopsWhenRetentionOvertakesItAndTheRemedyWorks() throws ExecutionException, InterruptedException {
        try (Pipeline pipeline = new Pipeline(stack, "retention")) {
            pipeline.source().set("topic.creation.default.partitions", 1);
            pipeline.sql(TABLE);
            pipeline.start();
            pipeline.mirror("t");
            pipeline.sink().connector().stop();
            loseAChange(pipeline);
            pipeline.sink().connector().resume();
            pipeline.expectFailure(pipeline.sink(), "retention has overtaken", pipeline.topic("t"), "re-read");

            // Without an offset it still needs the topic from its beginning.
            assertThat(pipeline.sink().connector().resetOffsets()).isEmpty();
            pipeline.expectFailure(pipeline.sink(), "retention has overtaken", "offset 0");

            assertThat(pipeline.source().connector().resetOffsets()).isEmpty();
            pipeline.start();
            pipeline.mirror("t");
        }
    }

    @Test
    void keepsItsGroupThroughAnOutageAndNoticesRetentionMeanwhile() throws ExecutionException, InterruptedException {
        try (Proxy proxy = Proxy.to(stack.search().port());
                Pipeline pipeline = new Pipeline(stack, "pressure");
                Admin admin = admin()) {
            pipeline.source().set("topic.creation.default.partitions", 1);
            pipeline.sink().set("connection.url", "http://" + stack.search().host() + ":" + proxy.port());
            pipeline.sink().set("tasks.max", 1);
            pipeline.sink().set("max.buffered.bytes", 1);
            pipeline.sink().set("retry.backoff.max.ms", 500);
            pipeline.sink().set("consumer.override.max.poll.interval.ms", 8000);
            pipeline.sql(TABLE);
            pipeline.start();
            pipeline.mirror("t");
            String members = members(admin, pipeline);

            proxy.refuse();
            pipeline.sql("DELETE FROM t WHERE id = 2");
            change(pipeline);
            pipeline.sql("INSERT INTO t VALUES (3, 3)");
            // Time is the input here: the outage must outlast max.poll.interval.ms while the sink's buffer is full.
            Wait.upTo(Duration.ZERO)
                    .steadyFor(Duration.ofSeconds(10))
                    .until(
                            "the sink keeps its group",
                            () -> members(admin, pipeline).equals(members));
            proxy.heal();
            pipeline.mirror("t");
            assertThat(members(admin, pipeline)).isNotEmpty().isEqualTo(members);

            stack.worker()
                    .request("PUT", "/connectors/" + pipeline.sink().connector().name() + "/pause");
            pipeline.await(() -> Optional.of(pipeline.sink()
                            .connector()
                            .status()
                            .at("/tasks/0/state")
                            .asText())
                    .filter(state -> !state.equals("PAUSED")));
            // A fetch that was under way brings this one still.
            change(pipeline);
            loseAChange(pipeline);
            pipeline.sink().connector().resume();
            pipeline.expectFailure(pipeline.sink(), "retention has overtaken");
        }
    }

    @Test
    void stopsWhenCompactionHasRemovedADeleteThatItNeverReadAndTheRemedyWorks() {
        try (Pipeline pipeline = new Pipeline(stack, "compaction");
                Topics topics = new Topics(stack.broker())) {
            pipeline.source().set("topic.creation.default.partitions", 1);
            pipeline.source().set("topic.creation.default.cleanup.policy", "compact");
            pipeline.source().set("topic.creation.default.delete.retention.ms", 100);
            pipeline.source().set("topic.creation.default.segment.ms", 100);
            pipeline.source().set("topic.creation.default.min.cleanable.dirty.ratio", 0);
            pipeline.sql(TABLE);
            pipeline.start();
            pipeline.mirror("t");

            pipeline.sink().connector().stop();
            pipeline.sql("DELETE FROM t WHERE id = 2");
            change(pipeline);
            pipeline.await(() -> {
                change(pipeline); // Only a later record closes a segment, and so lets it be compacted.
                List<String> keys = new ArrayList<>();
                topics.read(pipeline.topic("t"), record -> keys.add(new String(record.key(), UTF_8)));
                return keys.contains("{\"id\":2}") ? Optional.of("the tombstone is still there") : Optional.empty();
            });
            pipeline.sink().connector().resume();
            pipeline.expectFailure(pipeline.sink(), "Compaction may have removed deletes", "reread.tables");

            pipeline.source().set("reread.tables", ".*");
            pipeline.start();
            pipeline.mirror("t");
        }
    }

    private void loseAChange(Pipeline pipeline) throws ExecutionException, InterruptedException {
        RecordsToDelete all = RecordsToDelete.beforeOffset(change(pipeline));
        try (Admin admin = admin()) {
            admin.deleteRecords(Map.of(new TopicPartition(pipeline.topic("t"), 0), all))
                    .all()
                    .get();
        }
    }

    /** Returns the topic's end once the change is in it. */
    private long change(Pipeline pipeline) {
        try (Topics topics = new Topics(stack.broker())) {
            pipeline.sql("UPDATE t SET a = " + ++lastValue + " WHERE id = 1");
            RecordPattern change = RecordPattern.parse("{\"after\": {\"a\": " + lastValue + "}}");
            pipeline.await(() -> change.count(topics, pipeline.topic("t")) > 0
                    ? Optional.empty()
                    : Optional.of("the change is not in Kafka"));
            return topics.endOffset(pipeline.topic("t"), 0);
        }
    }

    private Admin admin() {
        return Admin.create(Map.of("bootstrap.servers", stack.broker().address()));
    }

    /** A consumer that loses its group comes back under another id. */
    private static String members(Admin admin, Pipeline pipeline) {
        String group = "connect-" + pipeline.sink().connector().name();
        return attempt(
                        "describe " + group,
                        admin.describeConsumerGroups(List.of(group)).all()::get)
                .get(group)
                .members()
                .stream()
                .map(member -> member.consumerId())
                .collect(Collectors.joining());
    }
}
