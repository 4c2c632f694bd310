package dev.millrace.cli.migrate;

import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.core.Json;
import dev.millrace.core.MillraceConverter;
import dev.millrace.sink.api.SinkContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.connector.Connector;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.storage.StringConverter;

/** A connector's file while it is built. The finished file has the converter and client settings of the examples. */
final class ConnectorDraft {
    private static final ObjectWriter PRETTY = Json.MAPPER.writer(new DefaultPrettyPrinter(
            Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER)));
    private static final String MESSAGE_BYTES = "25165824";

    private final String name;
    private final Connector plugin;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final ArrayNode offsets = Json.MAPPER.createArrayNode();

    private ConnectorDraft(String name, Connector plugin) {
        this.name = name;
        this.plugin = plugin;
        set("connector.class", plugin.getClass().getName());
    }

    static ConnectorDraft source(String prefix, Connector plugin) {
        return new ConnectorDraft(prefix + "-source", plugin).set("topic.prefix", prefix);
    }

    /** No old tool maps a field, so mappings stay with the index's templates and its dynamic mapping. */
    static ConnectorDraft sink(String name, String prefix) {
        return new ConnectorDraft(name, SinkContract.newConnector())
                .set("topics.regex", prefix + "\\..*")
                .set("schema.ignore", true);
    }

    /** Turns any text into a legal name for a connector, a file and a topic. */
    static String legalName(String text) {
        String legal = text.replaceAll("[^\\w-]+", "-").replaceAll("^[-_]++|-$", "");
        return legal.isEmpty() ? "imported" : legal.substring(0, Math.min(legal.length(), 80));
    }

    /** Returns a name that is new among {@code taken} in any letter case, since some file systems ignore case. */
    static String uniqueName(String name, Set<String> taken) {
        String free = name;
        for (int n = 2; !taken.add(free.toLowerCase(Locale.ROOT)); n++) {
            free = name + "-" + n;
        }
        return free;
    }

    String name() {
        return name;
    }

    ConnectorDraft set(String setting, Object value) {
        settings.put(setting, value.toString());
        return this;
    }

    void setIfPresent(String setting, Optional<?> value) {
        value.ifPresent(present -> set(setting, present));
    }

    /** Adds a SELECT document to a binlog source. */
    void document(String document, String database, String sql, Collection<String> keyColumns) {
        append("documents", document);
        String prefix = "documents." + document;
        set(prefix + ".database", database)
                .set(prefix + ".sql", sql)
                .set(prefix + ".key", String.join(",", keyColumns));
    }

    /** Adds an item to a setting that is a list. */
    void append(String setting, String item) {
        settings.merge(setting, item, (earlier, last) -> earlier + "," + last);
    }

    /** Appends a transform, with its settings as names and values in turn. Empty values are left out. */
    ConnectorDraft transform(String alias, Class<?> type, String... pairs) {
        append("transforms", alias);
        set("transforms." + alias + ".type", type.getName());
        for (int i = 0; i < pairs.length; i += 2) {
            if (!pairs[i + 1].isEmpty()) {
                set("transforms." + alias + "." + pairs[i], pairs[i + 1]);
            }
        }
        return this;
    }

    /** Adds an initial offset. The maps are sorted, so that one input always gives the same file. */
    void startAt(Map<String, ?> partition, Map<String, ?> offset) {
        offsets.addObject().putPOJO("partition", new TreeMap<>(partition)).putPOJO("offset", new TreeMap<>(offset));
    }

    /** Whether the connector's definition allows this value for the setting. */
    boolean accepts(String setting, String value) {
        return !refused(Map.of(setting, value)).contains(setting);
    }

    /** Returns the names of the settings whose values the connector's definition refuses. */
    List<String> refusedSettings() {
        return refused(settings);
    }

    private List<String> refused(Map<String, String> values) {
        return plugin.config().validate(values).stream()
                .filter(setting -> !setting.errorMessages().isEmpty())
                .map(ConfigValue::name)
                .toList();
    }

    /** Returns the body for {@code POST /connectors}. */
    ObjectNode body() {
        Map<String, String> config = new LinkedHashMap<>(settings);
        config.put("key.converter", MillraceConverter.class.getName());
        config.put("value.converter", MillraceConverter.class.getName());
        config.put("header.converter", StringConverter.class.getName());
        if (plugin instanceof SinkConnector) {
            config.put("consumer.override.isolation.level", "read_committed");
            config.put("consumer.override.fetch.max.bytes", "8388608");
            config.put("consumer.override.max.partition.fetch.bytes", "262144");
            config.put("consumer.override.metadata.max.age.ms", "2000");
        } else {
            config.put("topic.creation.default.partitions", "-1");
            config.put("topic.creation.default.replication.factor", "-1");
            config.put("topic.creation.default.max.message.bytes", MESSAGE_BYTES);
            config.put("producer.override.compression.type", "lz4");
            config.put("producer.override.batch.size", "262144");
            config.put("producer.override.linger.ms", "1");
        }
        config.put("producer.override.max.request.size", MESSAGE_BYTES);
        ObjectNode body = Json.MAPPER.createObjectNode().put("name", name).putPOJO("config", config);
        return offsets.isEmpty() ? body : body.set("initial_offsets", offsets);
    }

    /** Only the owner can read the files, which hold passwords. If one exists, none is written without {@code replace}. */
    static List<Path> writeAll(Path folder, List<ConnectorDraft> connectors, boolean replace) throws IOException {
        List<Path> files = connectors.stream()
                .map(connector -> folder.resolve(connector.name() + ".json"))
                .toList();
        for (Path file : files) {
            if (!replace && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
                throw new CommandException(
                        file + " exists. Choose another --out or --name, or replace it with --force.");
            }
        }
        if (Files.isRegularFile(folder)) {
            throw new CommandException(folder + " is a file. Give --out a folder.");
        }
        for (int i = 0; i < files.size(); i++) {
            // A temporary file is private from the start, and stays so when it is moved over an existing file.
            Path draft = Files.createTempFile(Files.createDirectories(folder), ".import", ".tmp");
            try {
                Files.writeString(
                        draft, PRETTY.writeValueAsString(connectors.get(i).body()) + "\n");
                Files.move(draft, files.get(i), StandardCopyOption.REPLACE_EXISTING);
            } finally {
                Files.deleteIfExists(draft);
            }
        }
        return files;
    }
}
