package dev.millrace.bench;

import static java.util.Map.entry;

import dev.millrace.testbed.Broker;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.MavenArtifacts;
import dev.millrace.testbed.Project;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** A source connector to measure. */
enum Contender {
    MILLRACE("Millrace") {
        @Override
        Path pluginPath() {
            return Project.plugins();
        }

        @Override
        Map<String, String> settings(Database database, Broker broker, String prefix, String tables) {
            return Project.exampleSource(database, prefix, tables);
        }
    },

    DEBEZIUM("Debezium 3.7.1") {
        @Override
        Path pluginPath() {
            Path jars = MavenArtifacts.jars("debezium-3.7.1", "io.debezium:debezium-connector-mysql:3.7.1.Final:jar");
            return Objects.requireNonNull(jars.getParent());
        }

        /** It connects as root, since its snapshot takes locks. */
        @Override
        Map<String, String> settings(Database database, Broker broker, String prefix, String tables) {
            String json = "org.apache.kafka.connect.json.JsonConverter";
            return Map.ofEntries(
                    entry("connector.class", "io.debezium.connector.mysql.MySqlConnector"),
                    entry("database.hostname", database.host()),
                    entry("database.port", String.valueOf(database.port())),
                    entry("database.user", "root"),
                    entry("database.password", ""),
                    entry("database.server.id", String.valueOf(Integer.toUnsignedLong(prefix.hashCode()))),
                    entry("topic.prefix", prefix),
                    entry("table.include.list", tables),
                    entry("schema.history.internal.kafka.bootstrap.servers", broker.address()),
                    entry("schema.history.internal.kafka.topic", prefix + "-history"),
                    entry("key.converter", json),
                    entry("key.converter.schemas.enable", "false"),
                    entry("value.converter", json),
                    entry("value.converter.schemas.enable", "false"),
                    entry("max.batch.size", "8192"),
                    entry("max.queue.size", "32768"),
                    entry("poll.interval.ms", "10"),
                    entry("extended.headers.enabled", "false"),
                    entry("statistics.metrics.enabled", "false"),
                    entry("tombstones.on.delete", "false"),
                    entry("producer.override.batch.size", "262144"),
                    entry("producer.override.linger.ms", "10"),
                    entry("producer.override.compression.type", "lz4"));
        }
    };

    private final String label;

    Contender(String label) {
        this.label = label;
    }

    abstract Path pluginPath();

    abstract Map<String, String> settings(Database database, Broker broker, String prefix, String tables);

    @Override
    public String toString() {
        return label;
    }
}
