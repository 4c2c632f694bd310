package dev.millrace.source.simulation;

import dev.millrace.core.HeaderNames;
import dev.millrace.sink.CommitMetadata;
import dev.millrace.sink.ModelSinkTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** The sink's consumer group: two tasks that share the partitions, notice new ones late, and crash. */
final class ModelSink {
    private final ModelKafka kafka;
    private final ModelIndex index;
    private final Random random;
    private final LongSupplier millis;
    private final Flaw flaw;
    private final boolean isTolerant;
    private final Map<TopicPartition, OffsetAndMetadata> commits = new HashMap<>();
    private final Map<TopicPartition, ModelSinkTask> owners = new LinkedHashMap<>();
    private final List<ModelSinkTask> tasks = new ArrayList<>();

    ModelSink(ModelKafka kafka, ModelIndex index, boolean isTolerant, Flaw flaw, Random random, LongSupplier millis) {
        this.kafka = kafka;
        this.index = index;
        this.isTolerant = isTolerant;
        this.flaw = flaw;
        this.random = random;
        this.millis = millis;
        restart();
    }

    void restart() {
        owners.clear();
        tasks.clear();
        for (int i = 0; i < 2; i++) {
            tasks.add(new ModelSinkTask(kafka.logs, commits, index, isTolerant, random, millis));
        }
    }

    /** The tasks live on, and some get their partitions back. */
    void rebalance() {
        tasks.forEach(ModelSinkTask::revokeAll);
        owners.keySet().removeIf(partition -> random.nextBoolean());
    }

    /** Kafka deletes a topic's commits with the topic. */
    void restartWithoutCommits() {
        commits.clear();
        restart();
    }

    /** With {@code transformsFail}, a transform fails on some rows, and the worker passes over them. */
    void step(boolean transformsFail) {
        for (TopicPartition partition : kafka.logs.keySet()) {
            if (random.nextBoolean()) {
                ModelSinkTask task =
                        owners.computeIfAbsent(partition, unused -> tasks.get(random.nextInt(tasks.size())));
                task.assign(partition, flaw != Flaw.TAKEOVER_WITHOUT_REPLAY);
                task.read(
                        partition,
                        random.nextInt(30),
                        record -> transformsFail && !HeaderNames.isSignal(record) && random.nextInt(8) == 0);
            }
        }
        for (ModelSinkTask task : tasks) {
            task.write();
            if (random.nextInt(3) == 0) {
                task.commit();
            }
        }
        if (flaw == Flaw.COMMIT_WITHOUT_ITS_REJECTIONS) {
            commits.replaceAll((partition, commit) ->
                    new OffsetAndMetadata(commit.offset(), commit.metadata().replaceFirst("\\{[^}]*}", "{}")));
        }
    }

    boolean isCaughtUp() {
        return kafka.logs.entrySet().stream()
                .allMatch(log -> commits.containsKey(log.getKey())
                        && commits.get(log.getKey()).offset() == log.getValue().size());
    }

    boolean reportsProblem() {
        return commits.values().stream()
                .anyMatch(commit -> !CommitMetadata.of(commit).problem().isEmpty());
    }
}
