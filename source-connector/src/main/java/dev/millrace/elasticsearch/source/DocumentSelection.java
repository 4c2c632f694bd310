package dev.millrace.elasticsearch.source;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.core.Json;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.SettingParsers;
import java.util.List;
import org.apache.kafka.common.config.ConfigDef;

/**
 * Which documents are sent, and how their changes are found.
 *
 * @param query a missing node for all documents
 * @param trackingField empty to go by {@code _seq_no}
 */
record DocumentSelection(
        List<String> indices,
        JsonNode query,
        List<String> includes,
        List<String> excludes,
        String trackingField,
        String tiebreaker) {
    static final String INDICES = "indices";
    static final String QUERY = "query";
    static final String TRACKING_FIELD = "tracking.field";
    static final String TIEBREAKER = "tracking.tiebreaker.field";
    static final String EXCLUDES = "field.exclude.list";
    static final String ALLOW_MISSING = "field.exclude.allow.missing";
    static final String SEQ_NO = "_seq_no";

    private static final String INCLUDES = "field.include.list";

    static ConfigDef define(ConfigDef settings) {
        return settings.define(
                        INDICES,
                        ConfigDef.Type.STRING,
                        "",
                        HIGH,
                        "Required. Indices, aliases, data streams or patterns, as in `orders, logs-*, -logs-old`.")
                .define(
                        QUERY,
                        ConfigDef.Type.STRING,
                        "",
                        MEDIUM,
                        "Only documents that match it are sent, as in `{\"term\": {\"public\": true}}`.")
                .define(
                        INCLUDES,
                        ConfigDef.Type.STRING,
                        "",
                        MEDIUM,
                        "If set, only these fields are sent, as in `title, author.*`.")
                .define(EXCLUDES, ConfigDef.Type.STRING, "", MEDIUM, "These fields are never sent.")
                .define(
                        ALLOW_MISSING,
                        ConfigDef.Type.BOOLEAN,
                        false,
                        LOW,
                        "Whether to accept a name in `field.exclude.list` that matches no field yet.")
                .define(
                        TRACKING_FIELD,
                        ConfigDef.Type.STRING,
                        "",
                        MEDIUM,
                        "A date or a number that rises when a document changes. Without one, changes are found by `_seq_no`.")
                .define(
                        TIEBREAKER,
                        ConfigDef.Type.STRING,
                        SEQ_NO,
                        LOW,
                        "Orders documents with one tracking value. Every document needs a value that no other has.");
    }

    static DocumentSelection parse(ParsedSettings settings) {
        List<String> indices = SettingParsers.items(settings.text(INDICES));
        if (indices.isEmpty() || indices.get(0).startsWith("-")) {
            settings.add(INDICES, "Name an index, an alias or a pattern, before any that is left out.");
        } else if (indices.stream().anyMatch(name -> name.matches("(?s).*[:<\\s].*"))) {
            settings.add(INDICES, "Separate names by commas. Remote clusters and date math cannot be read.");
        }
        String tiebreaker = settings.text(TIEBREAKER);
        return new DocumentSelection(
                indices,
                query(settings),
                SettingParsers.items(settings.text(INCLUDES)),
                SettingParsers.items(settings.text(EXCLUDES)),
                settings.text(TRACKING_FIELD),
                tiebreaker.isEmpty() ? SEQ_NO : tiebreaker);
    }

    String expression() {
        return String.join(",", indices);
    }

    boolean goesBySeqNo() {
        return trackingField.isEmpty() || trackingField.equals(SEQ_NO);
    }

    /** A wildcard reaches the cluster's own indices only if it begins with their dot. */
    boolean mayReach(String index) {
        return !index.startsWith(".")
                || index.startsWith(".ds-")
                || indices.stream().anyMatch(name -> name.startsWith("."));
    }

    /** A whole request's body, as people copy it from a console, stands for its query. */
    private static JsonNode query(ParsedSettings settings) {
        String wanted = "Give one query as JSON, such as {\"term\": {\"public\": true}}, without sort, size or aggs.";
        try {
            JsonNode given = Json.STRICT.readTree(settings.text(QUERY));
            JsonNode query = given.size() == 1 && given.has(QUERY) ? given.path(QUERY) : given;
            if (query.isMissingNode() || (query.isObject() && query.size() == 1)) {
                return query;
            }
        } catch (JsonProcessingException e) {
            wanted = "It is not JSON. " + wanted;
        }
        settings.add(QUERY, wanted);
        return MissingNode.getInstance();
    }
}
