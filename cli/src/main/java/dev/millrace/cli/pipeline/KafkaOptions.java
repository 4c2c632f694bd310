package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin with the options that lead to a worker's Kafka. */
public final class KafkaOptions {
    @Option(
            names = "--bootstrap-server",
            paramLabel = "HOST:PORT",
            description = "The worker's Kafka. Your own run needs none.")
    private String servers = "";

    @Option(names = "--command-config", paramLabel = "FILE", description = "Properties for the Kafka client.")
    private @Nullable Path properties;

    /** The worker must have answered a request by now, which shows whether it is the user's own run. */
    public Admin require(ConnectClient worker) throws IOException {
        Optional<RunAccess> run = worker.ownRun();
        String address = servers.isBlank() ? run.map(RunAccess::kafka).orElse("") : servers.strip();
        if (address.isEmpty()) {
            throw new CommandException("Give Kafka's address too, as in --bootstrap-server localhost:9092.");
        }
        Properties settings = properties == null ? new Properties() : Utils.loadProps(properties.toString());
        run.filter(own -> own.isBroker(address)).ifPresent(own -> settings.putAll(own.kafkaClientSettings()));
        settings.put(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, address);
        settings.putIfAbsent(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, "10000");
        settings.putIfAbsent(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, "10000");
        try {
            Admin admin = Admin.create(settings);
            try {
                Waiting.get(admin.describeCluster().clusterId());
            } catch (KafkaException e) {
                admin.close(Duration.ZERO);
                throw e;
            }
            return admin;
        } catch (KafkaException e) {
            throw new CommandException(
                    "Cannot ask Kafka at " + address + " (" + CommandException.describe(ExceptionUtils.getRootCause(e))
                            + "). Check --bootstrap-server.",
                    e);
        }
    }
}
