package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import dev.millrace.sink.api.SinkContract;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin with the options that lead to a worker's Kafka. */
public final class KafkaOptions {
    private static final String SERVERS = CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;

    @Option(
            names = "--bootstrap-server",
            paramLabel = "HOST:PORT",
            description = "Kafka, if the worker's own address for it does not work here.")
    private String servers = "";

    @Option(
            names = "--command-config",
            paramLabel = "FILE",
            description = "Properties for the Kafka client, such as its login.")
    private @Nullable Path properties;

    /** Whether the user has said how to reach Kafka, and so would not have a command do without it. */
    public boolean areGiven() {
        return !servers.isBlank() || properties != null;
    }

    /** The worker must have answered a request by now, which shows whether it is the user's own run. */
    public Admin require(ConnectClient worker) {
        return connect(worker, "", () -> "").admin();
    }

    /** Connects to the cluster that a sink reads, whose address its tasks tell. */
    public KafkaConnection connect(ConnectClient worker, ConnectorSpec sink) {
        return connect(
                worker,
                sink.text("consumer.override." + SERVERS),
                () -> worker.taskSetting(sink.name(), SinkContract.KAFKA_ADDRESS));
    }

    private KafkaConnection connect(ConnectClient worker, String override, Supplier<String> workersOwn) {
        Map<String, Object> settings = new HashMap<>(fromFile());
        String given = servers.isBlank()
                ? settings.getOrDefault(SERVERS, "").toString().strip()
                : servers.strip();
        Optional<RunAccess> run = worker.ownRun();
        if (given.isEmpty() && properties != null && run.isEmpty()) {
            // Whoever can edit a connector could otherwise choose the host that gets this login.
            throw new CommandException(
                    "With --command-config, name Kafka's address too, in that file or with --bootstrap-server.");
        }
        String named = given.isEmpty() ? override : given;
        String address = named.isEmpty() ? run.map(RunAccess::kafka).orElseGet(workersOwn) : named;
        if (address.isEmpty()) {
            throw new KafkaConnection.UnreachableException(
                    "Give Kafka's address too, as in --bootstrap-server localhost:9092.");
        }
        settings.put(SERVERS, address);
        run.filter(own -> own.isBroker(address)).ifPresent(own -> settings.putAll(own.kafkaClientSettings()));
        // The worker's address for its cluster, such as localhost:9092, may lead to another one from here.
        return KafkaConnection.open(settings, named.isEmpty() ? worker.kafkaClusterId() : "");
    }

    private Map<String, String> fromFile() {
        try {
            return properties == null ? Map.of() : Utils.propsToStringMap(Utils.loadProps(properties.toString()));
        } catch (IOException e) {
            throw new CommandException("Cannot read --command-config. " + CommandException.describe(e), e);
        }
    }
}
