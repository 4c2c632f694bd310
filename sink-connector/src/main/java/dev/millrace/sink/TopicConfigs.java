package dev.millrace.sink;

import dev.millrace.core.WorkerClients;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeConfigsResult;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads and changes topics' settings, with the address and the credentials of the worker's consumer. Few sinks ever
 * need to, so the client is made on first use.
 */
final class TopicConfigs implements TopicCompaction, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TopicConfigs.class);
    private static final long TRUST_MILLIS = 600_000;

    private static final int TIMEOUT_MILLIS = 5_000;

    private final SinkTaskContext context;
    private final Map<String, OptionalLong> known = new HashMap<>();
    private long knownUntil;
    private @Nullable Admin admin;

    TopicConfigs(SinkTaskContext context) {
        this.context = context;
    }

    @Override
    public OptionalLong tombstoneMillis(String topic) {
        if (System.currentTimeMillis() > knownUntil) {
            known.clear();
            knownUntil = System.currentTimeMillis() + TRUST_MILLIS;
        }
        return known.computeIfAbsent(topic, this::describe);
    }

    /**
     * Keeps a dead-letter topic's records from expiring, unless the topic has a retention of its own. A letter is all that
     * tells of a rejected row. This does not wait for the broker, and a failure is only logged.
     */
    void keepDeadLetters(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        try {
            Admin client = admin();
            client.describeConfigs(List.of(resource))
                    .all()
                    .toCompletionStage()
                    .thenCompose(found -> liftRetention(client, resource, Objects.requireNonNull(found.get(resource))))
                    .exceptionally(failure -> warnOfExpiry(topic, failure));
        } catch (ReflectiveOperationException e) {
            warnOfExpiry(topic, e);
        }
    }

    @Override
    public void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }

    private static CompletionStage<Void> liftRetention(Admin client, ConfigResource topic, Config config) {
        if (config.get(TopicConfig.RETENTION_MS_CONFIG).source() == ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG) {
            return CompletableFuture.completedStage(null);
        }
        LOG.info("Setting retention.ms of {} to -1, so that no dead letter expires", topic.name());
        AlterConfigOp forGood =
                new AlterConfigOp(new ConfigEntry(TopicConfig.RETENTION_MS_CONFIG, "-1"), AlterConfigOp.OpType.SET);
        return client.incrementalAlterConfigs(Map.of(topic, List.of(forGood)))
                .all()
                .toCompletionStage();
    }

    private static @Nullable Void warnOfExpiry(String topic, Throwable cause) {
        LOG.warn(
                "The sink cannot set the retention of {} ({}). Set its retention.ms to -1, or millrace status will ask for"
                        + " a repair whenever dead letters have expired.",
                topic,
                cause.toString());
        return null;
    }

    private OptionalLong describe(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        try {
            DescribeConfigsOptions options = new DescribeConfigsOptions().timeoutMs(TIMEOUT_MILLIS);
            DescribeConfigsResult result = admin().describeConfigs(List.of(resource), options);
            Config config = Objects.requireNonNull(result.all().get().get(resource));
            String policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG).value();
            String retention =
                    config.get(TopicConfig.DELETE_RETENTION_MS_CONFIG).value();
            return policy.contains("compact") ? OptionalLong.of(Long.parseLong(retention)) : OptionalLong.empty();
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException | ReflectiveOperationException e) {
            if (e.getCause() instanceof RetriableException) {
                throw new TimeoutException(e.getCause());
            }
            LOG.warn(
                    "The sink cannot read the settings of {} ({}), so it takes the topic as not compacted. If it is, allow"
                            + " the sink DescribeConfigs, or deletes that compaction removes unread go unnoticed.",
                    topic,
                    e.toString());
            return OptionalLong.empty();
        }
    }

    private Admin admin() throws ReflectiveOperationException {
        if (admin == null) {
            admin = Admin.create(WorkerClients.connection(WorkerConsumer.settings(context)));
        }
        return admin;
    }
}
