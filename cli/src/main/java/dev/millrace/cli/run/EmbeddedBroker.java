package dev.millrace.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import dev.millrace.cli.pipeline.RunAccess;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.common.MetadataVersion;

/** A Kafka broker in this process, which is its own controller. */
final class EmbeddedBroker implements AutoCloseable {
    private static final String CONTROLLER = "CONTROLLER";

    private final KafkaRaftServer server;

    EmbeddedBroker(Path folder, RunAccess access) throws Exception {
        if (!Files.exists(folder.resolve("meta.properties"))) {
            new Formatter()
                    .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
                    .setNodeId(1)
                    .setClusterId(Uuid.randomUuid().toString())
                    .setReleaseVersion(MetadataVersion.LATEST_PRODUCTION)
                    .setControllerListenerName(CONTROLLER)
                    .addDirectory(folder.toString())
                    .setMetadataLogDirectory(folder.toString())
                    .run();
        }
        server = new KafkaRaftServer(new KafkaConfig(settings(folder, access), false), Time.SYSTEM);
        server.startup();
    }

    private static Map<String, String> settings(Path folder, RunAccess access) {
        Map<String, String> settings = new HashMap<>(access.kafkaClientSettings());
        settings.putAll(Map.ofEntries(
                entry("process.roles", "broker,controller"),
                entry("node.id", "1"),
                entry("controller.quorum.voters", "1@" + access.controller()),
                entry("controller.listener.names", CONTROLLER),
                entry("listeners", "SSL://" + access.kafka() + "," + CONTROLLER + "://" + access.controller()),
                entry("listener.security.protocol.map", "SSL:SSL," + CONTROLLER + ":SSL"),
                entry("inter.broker.listener.name", "SSL"),
                entry("ssl.client.auth", "required"),
                entry("log.dirs", folder.toString()),
                // With no replica, a power cut could otherwise keep a source's offset and lose the records before it.
                entry("log.flush.interval.messages", "1"),
                entry("log.segment.bytes", "134217728"),
                entry("log.cleaner.dedupe.buffer.size", "8388608"),
                entry("message.max.bytes", "25165824"),
                entry("offsets.retention.minutes", String.valueOf(Integer.MAX_VALUE)),
                entry("offsets.topic.replication.factor", "1"),
                entry("offsets.topic.num.partitions", "1"),
                entry("group.initial.rebalance.delay.ms", "0")));
        return settings;
    }

    @Override
    public void close() {
        server.shutdown();
        server.awaitShutdown();
    }
}
