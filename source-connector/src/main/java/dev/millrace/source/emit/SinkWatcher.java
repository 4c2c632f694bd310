package dev.millrace.source.emit;

import static java.util.stream.Collectors.toMap;

import dev.millrace.core.SinkCommits;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ConsumerGroupListing;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the commits of Millrace's sinks for the {@link PassPacer}, on a thread of its own. It is connected only while
 * a pass runs. If it cannot look, it reports no sinks, and the pass goes on unpaced.
 */
public final class SinkWatcher {
    private static final Logger LOG = LoggerFactory.getLogger(SinkWatcher.class);
    private static final long LOOK_INTERVAL_MILLIS = 30;
    /** The rest is this many times as long as a look took, which spares a cluster with many groups or partitions. */
    private static final int REST_PER_LOOK = 3;

    private static final long MAX_REST_MILLIS = 1_000;
    private static final long SEARCH_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int TIMEOUT_MILLIS = 3_000;

    private final PassPacer pacer;
    private final Map<String, Object> settings;
    private final Set<String> sinkGroups = new HashSet<>();
    private Set<TopicPartition> searched = Set.of();
    private long searchedAt;
    private String lastReport = "";
    private @Nullable Admin admin;

    private SinkWatcher(PassPacer pacer, Map<String, Object> connection) {
        this.pacer = pacer;
        settings = new HashMap<>(connection);
        settings.put(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
        settings.put(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, TIMEOUT_MILLIS);
    }

    /** {@code connection} has the address and the credentials of the task's producer. */
    public static TaskThread start(
            String connector, PassPacer pacer, Map<String, Object> connection, Consumer<ConnectException> whenFailed) {
        if (!connection.containsKey(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG)) {
            LOG.info(
                    "Passes are not paced, since this runtime hides Kafka's address. Set producer.override.bootstrap.servers to pace them.");
            pacer.turnOff();
        }
        return new TaskThread(
                "millrace-pace-" + connector, new SinkWatcher(pacer, connection)::run, () -> {}, whenFailed);
    }

    private void run() throws InterruptedException {
        try {
            while (true) {
                Set<TopicPartition> partitions = pacer.awaitPass();
                long start = System.nanoTime();
                pacer.observe(partitions, look(partitions));
                long took = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
                boolean isSearch = searchedAt - start >= 0;
                long rest = admin == null ? MAX_REST_MILLIS : isSearch ? took : took * REST_PER_LOOK;
                Thread.sleep(Math.min(MAX_REST_MILLIS, Math.max(LOOK_INTERVAL_MILLIS, rest)));
                if (pacer.isIdle()) {
                    disconnect();
                }
            }
        } finally {
            disconnect();
        }
    }

    private Map<String, Map<TopicPartition, Long>> look(Set<TopicPartition> partitions) throws InterruptedException {
        try {
            if (admin == null) {
                admin = Admin.create(settings);
            }
            Admin client = admin;
            if (searched.containsAll(partitions) && System.nanoTime() - searchedAt < SEARCH_INTERVAL_NANOS) {
                return answered(client, sinkGroups, partitions);
            }
            searched = partitions;
            searchedAt = System.nanoTime();
            Collection<String> all = client.listConsumerGroups().valid().get().stream()
                    .map(ConsumerGroupListing::groupId)
                    .toList();
            Map<String, Map<TopicPartition, Long>> found = answered(client, all, partitions);
            sinkGroups.addAll(found.keySet());
            report(
                    sinkGroups.isEmpty()
                            ? "Passes are not paced, since no Millrace sink is seen to read their topics. If one does,"
                                    + " allow this connector's producer to Describe its consumer group."
                            : "Passes go at the pace of the sinks with the consumer groups " + sinkGroups);
            return found;
        } catch (ExecutionException | KafkaException | LinkageError e) {
            report("Passes are not paced, since Kafka does not show its consumer groups: " + e);
            return Map.of();
        }
    }

    /** Returns the offsets of those groups that are Millrace's sinks, and that have committed one of the partitions. */
    private static Map<String, Map<TopicPartition, Long>> answered(
            Admin client, Collection<String> groups, Set<TopicPartition> partitions) throws InterruptedException {
        if (groups.isEmpty()) {
            return Map.of();
        }
        ListConsumerGroupOffsetsSpec wanted = new ListConsumerGroupOffsetsSpec().topicPartitions(partitions);
        ListConsumerGroupOffsetsResult commits = client.listConsumerGroupOffsets(
                groups.stream().distinct().collect(toMap(group -> group, group -> wanted)));
        Map<String, Map<TopicPartition, Long>> sinks = new HashMap<>();
        for (String group : groups) {
            try {
                commits.partitionsToOffsetAndMetadata(group)
                        .get()
                        .forEach((partition, commit) -> SinkCommits.answered(commit == null ? "" : commit.metadata())
                                .ifPresent(offset -> sinks.computeIfAbsent(group, unused -> new HashMap<>())
                                        .put(partition, offset)));
            } catch (ExecutionException e) {
                LOG.debug("Kafka does not show the offsets of {}", group, e);
            }
        }
        return sinks;
    }

    private void report(String state) {
        if (!state.equals(lastReport)) {
            lastReport = state;
            LOG.info(state);
        }
    }

    private void disconnect() {
        searched = Set.of();
        if (admin != null) {
            admin.close(Duration.ZERO);
            admin = null;
        }
    }
}
