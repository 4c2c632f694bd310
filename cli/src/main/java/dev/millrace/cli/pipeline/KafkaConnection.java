package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;

/** A Kafka cluster that has answered. The caller closes {@code admin}. The settings serve further clients, and may hold secrets. */
public record KafkaConnection(Admin admin, Map<String, Object> settings) {
    private static final int FIRST_ANSWER_MILLIS = 5_000;
    private static final String PATIENCE_MILLIS = "10000";

    /** Kafka's address is not known, or Kafka does not answer there. */
    public static final class UnreachableException extends RuntimeException {
        UnreachableException(String message) {
            super(message);
        }
    }

    /** {@code clusterId} is the one that the cluster must have, or "". */
    static KafkaConnection open(Map<String, Object> given, String clusterId) {
        Map<String, Object> settings = new HashMap<>(given);
        settings.putIfAbsent(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG, PATIENCE_MILLIS);
        settings.putIfAbsent(
                CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG,
                settings.get(CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG));
        Admin admin = null;
        try {
            admin = Admin.create(settings);
            String found =
                    Waiting.get(admin.describeCluster(new DescribeClusterOptions().timeoutMs(FIRST_ANSWER_MILLIS))
                            .clusterId());
            if (!clusterId.isEmpty() && !clusterId.equals(found)) {
                throw new KafkaException("it is not the worker's cluster");
            }
            return new KafkaConnection(admin, settings);
        } catch (KafkaException e) {
            if (admin != null) {
                admin.close(Duration.ZERO);
            }
            throw new UnreachableException(
                    "Cannot ask Kafka at " + given.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG) + " ("
                            + CommandException.describe(ExceptionUtils.getRootCause(e))
                            + "). Give an address that works here with --bootstrap-server, and any login with --command-config.");
        }
    }

    @Override
    public String toString() {
        return "a connection to Kafka";
    }
}
