package dev.millrace.source.emit;

import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks Kafka which topics are compacted, with the address and the credentials of the task's producer. */
final class CleanupPolicies implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CleanupPolicies.class);
    private static final int TIMEOUT_MILLIS = 10_000;

    private final Map<String, Object> connection;
    private @Nullable Admin admin;
    private boolean hasReported;

    CleanupPolicies(Map<String, Object> connection) {
        this.connection = connection;
    }

    /** Leaves out the topics that Kafka does not tell about. */
    Set<String> uncompactedAmong(Set<String> topics) {
        Set<String> uncompacted = new HashSet<>();
        if (!connection.containsKey(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG)) {
            return uncompacted;
        }
        try {
            admin = admin == null ? Admin.create(connection) : admin;
            admin.describeConfigs(
                            topics.stream()
                                    .map(topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic))
                                    .toList(),
                            new DescribeConfigsOptions().timeoutMs(TIMEOUT_MILLIS))
                    .all()
                    .get()
                    .forEach((topic, config) -> {
                        ConfigEntry policy = config.get(TopicConfig.CLEANUP_POLICY_CONFIG);
                        if (policy != null && TopicConfig.CLEANUP_POLICY_DELETE.equals(policy.value())) {
                            uncompacted.add(topic.name());
                        }
                    });
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException | KafkaException e) {
            if (!hasReported) {
                LOG.info(
                        "Markers are empty messages and not tombstones, since Kafka does not say whether {} are compacted."
                                + " For that, allow this connector's producer DescribeConfigs on its topics. {}",
                        topics,
                        e.toString());
            }
            hasReported = true;
        }
        return uncompacted;
    }

    @Override
    public void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
            admin = null;
        }
    }
}
