package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.sink.api.model.OriginField;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * How an index is to differ from what it is. In each map, a null removes the entry.
 *
 * @param fields whole mappings by their dotted paths
 * @param parameters the parts of the mapping beside its fields, such as {@code dynamic}
 * @param fresh whether to start from nothing, and not from the old index
 */
public record IndexChanges(
        Map<String, JsonNode> settings, Map<String, JsonNode> fields, Map<String, JsonNode> parameters, boolean fresh) {
    public static final IndexChanges NONE = new IndexChanges(Map.of(), Map.of(), Map.of(), false);

    private static final String SETTINGS = "settings";
    private static final String MAPPINGS = "mappings";
    private static final String PROPERTIES = "properties";
    /** The settings in which the server notes one index's own history, and which a new index must not inherit. */
    private static final Pattern HISTORY = Pattern.compile("index\\.(uuid|creation_date|provided_name|version|history"
            + "|blocks|resize|shrink|verified_\\w+|routing\\.allocation\\.initial_recovery)(\\..*)?");

    /** Reads settings and mappings that are given as in a request that creates an index. */
    public static IndexChanges parse(JsonNode changes, boolean fresh) {
        changes.forEachEntry((part, value) -> {
            if (!List.of(SETTINGS, MAPPINGS).contains(part) || !value.isObject()) {
                throw new IllegalArgumentException(
                        "An index definition has the objects settings and mappings, and cannot have " + part
                                + " so. Fields go under mappings.properties.");
            }
        });
        Map<String, JsonNode> parameters = new TreeMap<>();
        changes.path(MAPPINGS).forEachEntry(parameters::put);
        JsonNode given = Objects.requireNonNullElse(parameters.remove(PROPERTIES), Json.MAPPER.createObjectNode());
        if (!given.isObject()) {
            throw new IllegalArgumentException(
                    "Make mappings.properties an object, with a mapping under each field's name.");
        }
        Map<String, JsonNode> fields = new TreeMap<>();
        given.forEachEntry(fields::put);
        return new IndexChanges(IndexDefinition.flatten(changes.path(SETTINGS)), fields, parameters, fresh);
    }

    public boolean isEmpty() {
        return equals(NONE);
    }

    /** The request that creates the successor of an index. */
    public ObjectNode successorOf(IndexDescription old, IndexMeta meta) {
        ObjectNode request = Json.MAPPER.createObjectNode();
        ObjectNode all = request.putObject(SETTINGS);
        ObjectNode mapping = request.putObject(MAPPINGS);
        if (!fresh) {
            old.body().path(SETTINGS).forEachEntry(all::set);
            all.properties()
                    .removeIf(setting -> HISTORY.matcher(setting.getKey()).matches());
            old.mapping().forEachEntry((name, value) -> mapping.set(name, value.deepCopy()));
        }
        settings.forEach((name, value) -> {
            all.properties().removeIf(setting -> setting.getKey().startsWith(name + "."));
            replace(all, name, value);
        });
        // The new index is hidden, so that searches by a pattern skip it until it is complete.
        all.put(IndexDescription.HIDDEN, true);
        parameters.forEach((name, value) -> replace(mapping, name, value));
        applyFields(mapping, mapping);
        mapping.withObjectProperty(PROPERTIES)
                .set(OriginField.NAME, OriginMapping.withRevision(old.fields().path(OriginField.NAME)));
        mapping.setAll(meta.request(mapping));
        return request;
    }

    /** Puts the fields into a mapping, or into a request to change one. {@code existing} has the types of their parents. */
    public void applyFields(ObjectNode target, JsonNode existing) {
        fields.forEach((path, value) -> put(target, existing, path, value));
    }

    private static void put(ObjectNode object, JsonNode existing, String path, JsonNode value) {
        ObjectNode properties = object.withObjectProperty(PROPERTIES);
        int dot = path.indexOf('.');
        if (dot < 0 || existing.path(PROPERTIES).has(path)) {
            replace(properties, path, value);
            return;
        }
        JsonNode parent = existing.path(PROPERTIES).path(path.substring(0, dot));
        ObjectNode inner = properties.withObjectProperty(path.substring(0, dot));
        put(inner.put("type", DocumentShape.typeOf(parent)), parent, path.substring(dot + 1), value);
    }

    private static void replace(ObjectNode holder, String name, JsonNode value) {
        if (value.isNull()) {
            holder.remove(name);
        } else {
            holder.set(name, value.deepCopy());
        }
    }
}
