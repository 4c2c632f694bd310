package dev.millrace.cli.status;

import static java.util.stream.Collectors.toMap;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.RunAccess;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.sink.api.SinkContract;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Asks Kafka for a sink's lag, dead letters and problems. */
final class KafkaStatus implements AutoCloseable {
    private final String servers;
    private final Admin admin;

    KafkaStatus(String servers, @Nullable Path settingsFile, Optional<RunAccess> run) throws IOException {
        this.servers = servers;
        Properties settings = settingsFile == null ? new Properties() : Utils.loadProps(settingsFile.toString());
        run.filter(own -> own.isBroker(servers)).ifPresent(own -> settings.putAll(own.kafkaClientSettings()));
        settings.put(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, servers);
        settings.putIfAbsent(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, "10000");
        settings.putIfAbsent(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, "10000");
        try {
            admin = Admin.create(settings);
        } catch (KafkaException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new CommandException("Check --bootstrap-server: " + CommandException.describe(cause), e);
        }
    }

    /** How many offsets the wanted topics have from these positions on. A partition without one counts whole. */
    long count(Predicate<String> wanted, Map<TopicPartition, Long> positions) {
        List<String> names =
                get(admin.listTopics().names()).stream().filter(wanted).toList();
        List<TopicPartition> partitions = get(admin.describeTopics(names).allTopicNames()).values().stream()
                .flatMap(topic ->
                        topic.partitions().stream().map(one -> new TopicPartition(topic.name(), one.partition())))
                .toList();
        Map<TopicPartition, Long> starts = offsets(partitions, OffsetSpec.earliest());
        positions.forEach((partition, position) -> starts.merge(partition, position, Math::max));
        return offsets(partitions, OffsetSpec.latest()).entrySet().stream()
                .mapToLong(end -> Math.max(0, end.getValue() - starts.getOrDefault(end.getKey(), 0L)))
                .sum();
    }

    /** The distinct problems that the group's tasks have noted beside their committed offsets for the wanted topics. */
    List<String> sinkProblems(String group, Predicate<String> wanted) {
        return get(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()).entrySet().stream()
                .filter(commit ->
                        commit.getValue() != null && wanted.test(commit.getKey().topic()))
                .map(commit -> SinkContract.problemOf(commit.getValue()))
                .filter(problem -> !problem.isEmpty())
                .distinct()
                .sorted()
                .toList();
    }

    private Map<TopicPartition, Long> offsets(List<TopicPartition> partitions, OffsetSpec which) {
        Map<TopicPartition, OffsetSpec> request = partitions.stream().collect(toMap(one -> one, one -> which));
        return get(admin.listOffsets(request).all()).entrySet().stream()
                .collect(toMap(Map.Entry::getKey, found -> found.getValue().offset()));
    }

    private <T> T get(KafkaFuture<T> answer) {
        try {
            return Waiting.get(answer);
        } catch (KafkaException e) {
            throw new CommandException("Cannot ask Kafka at " + servers + ": " + CommandException.describe(e), e);
        }
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
