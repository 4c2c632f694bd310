package dev.millrace.cli.migrate;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.pipeline.ConnectorDefaults;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.core.Json;
import dev.millrace.sink.api.SinkContract;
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

/** A connector's file while it is built. The finished file has the converter and client settings of the examples. */
final class ConnectorDraft {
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
        Map<String, String> config =
                new LinkedHashMap<>(ConnectorDefaults.fill(List.of(new ConnectorSpec(name, settings)))
                        .get(0)
                        .settings());
        config.remove("name");
        ObjectNode body = Json.MAPPER.createObjectNode().put("name", name).putPOJO("config", config);
        return offsets.isEmpty() ? body : body.set("initial_offsets", offsets);
    }
}
