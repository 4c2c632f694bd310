package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.sink.api.model.OriginField;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out what an index's mapping lacks for a shape, and where the two clash. Existing fields are never changed. */
public final class MappingUpdate {
    private final List<String> warnings = new ArrayList<>();
    private final List<String> errors = new ArrayList<>();
    private final DynamicTemplates templates;
    private final JsonNode existing;
    private final boolean hasUnsigned;
    private final ObjectNode properties;

    /**
     * Compares a shape with an index's mapping.
     *
     * @param owner the table that must be alone in the index, if ids do not tell tables apart. It takes the index
     *     over from a table whose name differs only in letter case, so the caller must know that one to be gone.
     * @param hasUnsigned whether the server knows {@code unsigned_long}
     */
    public MappingUpdate(JsonNode existing, DocumentShape shape, @Nullable String owner, boolean hasUnsigned) {
        this.existing = existing;
        this.hasUnsigned = hasUnsigned;
        templates = new DynamicTemplates(existing.path("dynamic_templates"));
        properties = missing("", shape, existing, true);
        addOrigin(owner);
    }

    /** The body for {@code PUT _mapping}, or null if nothing is missing. */
    public @Nullable JsonNode request() {
        return properties.isEmpty() ? null : Json.MAPPER.createObjectNode().set("properties", properties);
    }

    /** How many fields the extended mapping has, as the index's limit counts them. */
    public int size() {
        return count(existing.path("properties")) + count(properties);
    }

    public List<String> warnings() {
        return warnings;
    }

    public List<String> errors() {
        return errors;
    }

    public static boolean blamesUnsigned(String reason) {
        return reason.contains("type [" + DefaultMappings.UNSIGNED + "]") && !reason.contains("cannot be changed");
    }

    private void addOrigin(@Nullable String owner) {
        JsonNode origin = existing.path("properties").path(OriginField.NAME);
        List<String> owners = OriginMapping.owners(origin);
        String heldOwner = owners.isEmpty() ? null : owners.get(owners.size() - 1);
        String newOwner = Objects.equals(owner, heldOwner) ? null : owner;
        if (!existing.path("enabled").asBoolean(true) || !OriginMapping.isUsable(origin) || hidesOrigin()) {
            errors.add("Its mapping keeps " + OriginField.NAME + " from being stored and searched, so deleted rows"
                    + " could not be found. Create the index without a rule for that field.");
        } else if (owner != null && heldOwner != null && !owner.equalsIgnoreCase(heldOwner)) {
            errors.add(OriginField.describeClash(heldOwner, owner));
        } else if (!OriginMapping.isComplete(origin) || newOwner != null) {
            properties.set(OriginField.NAME, OriginMapping.mapping(origin, newOwner));
        }
    }

    private boolean hidesOrigin() {
        return existing.path("runtime").properties().stream()
                .anyMatch(field -> field.getKey().startsWith(OriginField.path("")));
    }

    private ObjectNode missing(String prefix, DocumentShape shape, JsonNode object, boolean parentIsOpen) {
        boolean open = object.has("dynamic") ? object.get("dynamic").asText().equals("true") : parentIsOpen;
        ObjectNode missing = Json.MAPPER.createObjectNode();
        shape.fields.forEach((name, field) -> {
            String path = prefix + name;
            JsonNode present = object.path("properties").path(name);
            ObjectNode addition =
                    present.isMissingNode() ? newField(path, field, open) : extendField(path, field, present, open);
            if (addition != null) {
                missing.set(name, addition);
            }
        });
        return missing;
    }

    private @Nullable ObjectNode newField(String path, DocumentShape field, boolean open) {
        if (!field.isOverridden && (existing.path("runtime").has(path) || templates.matchesField(path, field.family))) {
            return null;
        }
        boolean wanted = field.isOverridden || (open && field.mapping != null);
        ObjectNode mapping = field.mapping == null ? Json.MAPPER.createObjectNode() : field.mapping.deepCopy();
        if (!hasUnsigned && !field.isOverridden && DocumentShape.typeOf(mapping).equals(DefaultMappings.UNSIGNED)) {
            mapping = DefaultMappings.keyword();
        }
        ObjectNode inner = missing(path + ".", field, mapping, open);
        if (!inner.isEmpty()) {
            mapping.withObjectProperty("properties").setAll(inner);
        }
        return wanted || !inner.isEmpty() ? mapping : null;
    }

    private @Nullable ObjectNode extendField(String path, DocumentShape field, JsonNode present, boolean open) {
        String type = DocumentShape.typeOf(present);
        if (!field.fields.isEmpty() && ValueFamily.isContainer(present)) {
            ObjectNode inner = missing(path + ".", field, present, open);
            return inner.isEmpty() ? null : DefaultMappings.type(type).set("properties", inner);
        }
        if (field.mapping == null
                || !type.equals(DocumentShape.typeOf(field.mapping))
                || ValueFamily.isContainer(present)) {
            String clash = "It maps " + path + " as " + type + ", which ";
            String remedy = " Convert the field with a transform, or write to a new index and re-read the table.";
            switch (field.family.fit(present)) {
                case NONE -> errors.add(clash + "fits none of the field's values." + remedy);
                case SOME -> warnings.add(clash + "may not fit all of the field's values." + remedy);
                case ALL -> {}
            }
        }
        return null;
    }

    private static int count(JsonNode fields) {
        return fields.valueStream()
                .mapToInt(field -> 1 + count(field.path("properties")) + count(field.path("fields")))
                .sum();
    }
}
