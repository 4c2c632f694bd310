package dev.millrace.cli.reindex;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.sink.api.model.OriginField;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * How the new index differs from the old one.
 *
 * @param changes settings and mappings, as in a request that creates an index; a null removes one
 * @param fresh whether to start from nothing, and not from the old index
 */
record IndexChanges(ObjectNode changes, boolean fresh) {
    static final String HIDDEN = "index.hidden";

    private static final String SETTINGS = "settings";
    private static final String MAPPINGS = "mappings";
    private static final String PROPERTIES = "properties";
    /** The settings in which the server notes one index's own history, and which a new index must not inherit. */
    private static final Pattern HISTORY = Pattern.compile("index\\.(uuid|creation_date|provided_name|version|history"
            + "|blocks|resize|shrink|verified_\\w+|routing\\.allocation\\.initial_recovery)(\\..*)?");

    IndexChanges {
        changes.forEachEntry((part, value) -> {
            if (!List.of(SETTINGS, MAPPINGS).contains(part) || !value.isObject()) {
                throw new CommandException("An index definition has the objects settings and mappings, and cannot have "
                        + part + " so. Fields go under mappings.properties.");
            }
        });
        JsonNode fields = changes.path(MAPPINGS).path(PROPERTIES);
        if (!fields.isMissingNode() && !fields.isObject()) {
            throw new CommandException("Make mappings.properties an object, with a mapping under each field's name.");
        }
    }

    /** Identifies these changes, so that a later command can tell whether it has the same. It is "" for no change. */
    String digest() {
        return changes.isEmpty() && !fresh
                ? ""
                : UUID.nameUUIDFromBytes((fresh + " " + changes).getBytes(StandardCharsets.UTF_8))
                        .toString();
    }

    /** The request that creates the successor of an index with this description, whose settings are flat. */
    ObjectNode successorOf(JsonNode old) {
        ObjectNode request = JsonNodeFactory.instance.objectNode();
        ObjectNode settings = request.putObject(SETTINGS);
        ObjectNode mappings = request.putObject(MAPPINGS);
        if (!fresh) {
            old.path(SETTINGS).forEachEntry((name, value) -> {
                if (!HISTORY.matcher(name).matches()) {
                    settings.set(name, value);
                }
            });
            old.path(MAPPINGS).forEachEntry((name, value) -> mappings.set(name, value.deepCopy()));
        }
        changes.path(SETTINGS)
                .forEachEntry(
                        (name, value) -> set(settings, name.matches("index(\\..*)?") ? name : "index." + name, value));
        // The new index is hidden, so that searches by a pattern skip it until it is complete.
        settings.put(HIDDEN, true);

        ObjectNode fields = mappings.withObjectProperty(PROPERTIES);
        changes.path(MAPPINGS).forEachEntry((name, value) -> {
            if (name.equals(PROPERTIES)) {
                value.forEachEntry((field, mapping) -> replace(fields, field, mapping));
            } else {
                replace(mappings, name, value);
            }
        });
        if (!fields.has(OriginField.NAME)) {
            fields.putObject(OriginField.NAME).put("type", "object").put("dynamic", false);
        }
        return request;
    }

    private static void set(ObjectNode settings, String name, JsonNode value) {
        if (value.isObject()) {
            value.forEachEntry((part, inner) -> set(settings, name + "." + part, inner));
        } else {
            settings.properties().removeIf(setting -> setting.getKey().startsWith(name + "."));
            replace(settings, name, value);
        }
    }

    private static void replace(ObjectNode holder, String name, JsonNode value) {
        if (value.isNull()) {
            holder.remove(name);
        } else {
            holder.set(name, value);
        }
    }
}
