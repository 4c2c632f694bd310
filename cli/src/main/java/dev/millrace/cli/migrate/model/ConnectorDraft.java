package dev.millrace.cli.migrate.model;

import dev.millrace.core.MillraceConverter;
import dev.millrace.sink.api.SinkContract;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.connect.sink.SinkConnector;
import org.apache.kafka.connect.source.SourceConnector;
import org.apache.kafka.connect.storage.StringConverter;

/** A connector's file in the making. It ends in the converter and client settings that the examples have. */
public final class ConnectorDraft {
    private static final String MESSAGE_BYTES = "25165824";

    private final String name;
    private final ConfigDef definition;
    private final boolean isSink;
    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<Object> offsets = new ArrayList<>();

    private ConnectorDraft(String name, Object plugin, ConfigDef definition) {
        this.name = name;
        this.definition = definition;
        isSink = plugin instanceof SinkConnector;
        set("connector.class", plugin.getClass().getName());
    }

    public static ConnectorDraft source(String prefix, SourceConnector plugin) {
        return new ConnectorDraft(prefix + "-source", plugin, plugin.config()).set("topic.prefix", prefix);
    }

    /** Neither old tool maps a field, so mappings stay with the index's templates and its dynamic mapping. */
    public static ConnectorDraft sink(String name, String prefix) {
        SinkConnector plugin = SinkContract.newConnector();
        return new ConnectorDraft(name, plugin, plugin.config())
                .set("topics.regex", prefix + "\\..*")
                .set("schema.ignore", true);
    }

    /** Any text as the name of a connector, a file and a topic. */
    public static String legalName(String text) {
        String legal = text.replaceAll("[^\\w-]+", "-").replaceAll("^[-_]++|-$", "");
        return legal.isEmpty() ? "imported" : legal.substring(0, Math.min(legal.length(), 80));
    }

    public String name() {
        return name;
    }

    public ConnectorDraft set(String setting, Object value) {
        settings.put(setting, value.toString());
        return this;
    }

    /** Appends a transform, with its settings as names and values in turn. Empty values are left out. */
    public ConnectorDraft transform(String alias, Class<?> type, String... pairs) {
        settings.merge("transforms", alias, (earlier, last) -> earlier + "," + last);
        set("transforms." + alias + ".type", type.getName());
        for (int i = 0; i < pairs.length; i += 2) {
            if (!pairs[i + 1].isEmpty()) {
                set("transforms." + alias + "." + pairs[i], pairs[i + 1]);
            }
        }
        return this;
    }

    /** Maps are sorted, so that one input always gives one file. */
    public void startAt(Map<String, ?> partition, Map<String, ?> offset) {
        Map<String, Object> entry = new LinkedHashMap<>();
        entry.put("partition", new TreeMap<>(partition));
        entry.put("offset", new TreeMap<>(offset));
        offsets.add(entry);
    }

    /** Whether the connector's definition allows this value for the setting. */
    public boolean accepts(String setting, String value) {
        return !refused(Map.of(setting, value)).contains(setting);
    }

    /** Returns the names of the settings whose values the connector's definition refuses. */
    public List<String> refusedSettings() {
        return refused(settings);
    }

    private List<String> refused(Map<String, String> values) {
        return definition.validate(values).stream()
                .filter(setting -> !setting.errorMessages().isEmpty())
                .map(ConfigValue::name)
                .toList();
    }

    public Map<String, Object> body() {
        Map<String, String> config = new LinkedHashMap<>(settings);
        config.put("key.converter", MillraceConverter.class.getName());
        config.put("value.converter", MillraceConverter.class.getName());
        config.put("header.converter", StringConverter.class.getName());
        if (isSink) {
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
        Map<String, Object> body = new LinkedHashMap<>();
        body.put("name", name);
        body.put("config", config);
        if (!offsets.isEmpty()) {
            body.put("initial_offsets", offsets);
        }
        return body;
    }
}
