package dev.millrace.bench;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** Whose connectors run. Millrace's have the examples' settings, and the peers' those of {@code peers.json}. */
enum Contender {
    MILLRACE("Millrace", "Millrace", "Millrace") {
        @Override
        Path pluginPath(Options options) {
            return Project.plugins();
        }

        @Override
        Map<String, String> sourceSettings(Rig rig, Database database, String prefix, String tables) {
            return Project.exampleSource(database, prefix, tables);
        }

        @Override
        Map<String, String> sinkSettings(Search search, String topics) {
            return Project.exampleSink(search, topics);
        }

        @Override
        Map<String, String> tuning(String purpose) {
            return Map.of();
        }
    },

    PEERS("Debezium", "Confluent's sink", "Debezium and Confluent") {
        @Override
        Path pluginPath(Options options) {
            return PeerPlugins.gather(options.confluent());
        }

        /** It connects as root, since its snapshot takes locks. */
        @Override
        Map<String, String> sourceSettings(Rig rig, Database database, String prefix, String tables) {
            return Settings.merge(
                    tuning("converters"),
                    tuning("source"),
                    tuning(database.kind().toString()),
                    Map.of(
                            "database.hostname", database.host(),
                            "database.port", String.valueOf(database.port()),
                            "database.server.id", String.valueOf(Integer.toUnsignedLong(prefix.hashCode())),
                            "topic.prefix", prefix,
                            "table.include.list", tables,
                            "schema.history.internal.kafka.bootstrap.servers",
                                    rig.broker().address(),
                            "schema.history.internal.kafka.topic", "history-" + UUID.randomUUID()));
        }

        @Override
        Map<String, String> sinkSettings(Search search, String topics) {
            return Settings.merge(
                    tuning("converters"),
                    tuning("sink"),
                    Map.of("connection.url", search.url(), "topics.regex", topics));
        }

        @Override
        Map<String, String> tuning(String purpose) {
            return Settings.of(
                    Json.parse(Project.resource(Contender.class, "peers.json")).required(purpose));
        }
    };

    private final String source;
    private final String sink;
    private final String pipeline;

    Contender(String source, String sink, String pipeline) {
        this.source = source;
        this.sink = sink;
        this.pipeline = pipeline;
    }

    /** Those whose sink is at hand. */
    static List<Contender> withSink(Options options) {
        return options.confluent() == null ? List.of(MILLRACE) : List.of(values());
    }

    abstract Path pluginPath(Options options);

    abstract Map<String, String> sourceSettings(Rig rig, Database database, String prefix, String tables);

    abstract Map<String, String> sinkSettings(Search search, String topics);

    /** What the peers change for a purpose. Millrace has one configuration for all. */
    abstract Map<String, String> tuning(String purpose);

    String source() {
        return source;
    }

    String sink() {
        return sink;
    }

    String pipeline() {
        return pipeline;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
