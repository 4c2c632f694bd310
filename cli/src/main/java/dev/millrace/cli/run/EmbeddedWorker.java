package dev.millrace.cli.run;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.RunAccess;
import dev.millrace.cli.pipeline.SecretPlaceholders;
import dev.millrace.cli.pipeline.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.cli.ConnectDistributed;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.runtime.Connect;

/** A distributed Connect worker in this process, with our plugins from the class path. */
final class EmbeddedWorker implements AutoCloseable {
    private static final Duration STARTUP = Duration.ofMinutes(5);
    private static final String CONVERTER = JsonConverter.class.getName();
    private static final String REST_TLS = "listeners.https.ssl.";

    private final Connect<?> worker;

    EmbeddedWorker(RunAccess access, List<Path> pluginPath) {
        Map<String, String> settings = new HashMap<>(Map.ofEntries(
                entry("bootstrap.servers", access.kafka()),
                entry("group.id", "millrace"),
                entry("listeners", access.connectUrl()),
                entry(REST_TLS + "client.auth", "required"),
                entry(REST_TLS + "key.password", AccessFiles.STORE_PASSWORD),
                entry("plugin.discovery", "service_load"),
                entry("key.converter", CONVERTER),
                entry("value.converter", CONVERTER),
                entry("offset.flush.interval.ms", "1000"),
                entry("offset.storage.partitions", "1"),
                entry("status.storage.partitions", "1"),
                entry("task.shutdown.graceful.timeout.ms", "20000"),
                // After a crash, there is no other worker to wait for.
                entry("scheduled.rebalance.max.delay.ms", "0"),
                entry("consumer.session.timeout.ms", "10000"),
                entry("consumer.metadata.max.age.ms", "2000"),
                entry("config.providers", String.join(",", SecretPlaceholders.PROVIDERS.keySet()))));
        for (String store : List.of("keystore", "truststore")) {
            settings.put(REST_TLS + store + ".type", "PKCS12");
            settings.put(
                    REST_TLS + store + ".location", AccessFiles.keystore(access).toString());
            settings.put(REST_TLS + store + ".password", AccessFiles.STORE_PASSWORD);
        }
        for (String client : List.of("", "producer.", "consumer.", "admin.")) {
            access.kafkaClientSettings().forEach((name, value) -> settings.put(client + name, value));
        }
        SecretPlaceholders.PROVIDERS.forEach((name, provider) -> settings.put(
                "config.providers." + name + ".class", provider.getClass().getName()));
        for (String store : List.of("config", "offset", "status")) {
            settings.put(store + ".storage.topic", "connect-" + store);
            settings.put(store + ".storage.replication.factor", "1");
        }
        if (!pluginPath.isEmpty()) {
            settings.put("plugin.path", pluginPath.stream().map(Path::toString).collect(joining(",")));
            // This mode is slower, but it finds plugins that have no service manifest.
            settings.put("plugin.discovery", "hybrid_warn");
        }
        worker = new ConnectDistributed().startConnect(settings);
        // Until the worker has read its topics, its REST API answers that there are no connectors.
        if (!Waiting.upTo(STARTUP, worker.herder()::isReady)) {
            worker.stop();
            throw new CommandException("The worker has not started in five minutes. See the log.");
        }
    }

    /** Writes the worker's own converters into a file that suits {@code --worker-config}. */
    static Path writeConverters(RunAccess access) throws IOException {
        return Files.writeString(
                access.folder().resolve("worker.properties"),
                "key.converter=" + CONVERTER + "\nvalue.converter=" + CONVERTER + "\n");
    }

    /** The tasks commit their offsets as they stop. */
    @Override
    public void close() {
        worker.stop();
    }
}
