package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.core.NearestName;
import dev.millrace.sink.api.model.OriginField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what an index's mapping lacks for a shape, and where the two clash. Existing fields are never changed. */
public final class MappingUpdate {
    private final List<String> warnings = new ArrayList<>();
    private final List<String> errors = new ArrayList<>();
    private final DynamicTemplates templates;
    private final JsonNode existing;
    private final boolean hasUnsigned;
    private final boolean addsExtras;
    private final ObjectNode properties;
    private final Map<String, DocumentShape> added = new HashMap<>();
    private final Map<String, String> misfits = new LinkedHashMap<>();

    /**
     * Compares a shape with an index's mapping.
     *
     * @param owner the table that must be alone in the index, if ids do not tell tables apart. It takes the index
     *     over from a table whose name differs only in letter case, so the caller must know that one to be gone.
     * @param hasUnsigned whether the server knows {@code unsigned_long}
     * @param addsExtras whether to add the overrides of fields that are no columns
     */
    public MappingUpdate(
            JsonNode existing, DocumentShape shape, @Nullable String owner, boolean hasUnsigned, boolean addsExtras) {
        this.addsExtras = addsExtras;
        this.existing = existing;
        this.hasUnsigned = hasUnsigned;
        templates = new DynamicTemplates(existing.path("dynamic_templates"));
        properties = missing("", shape, existing, true);
        addOrigin(owner);
        JsonNode origin = existing.path("properties").path(OriginField.NAME);
        IndexDefinition definition = shape.definition();
        if (definition != null
                && definition.upserts()
                && !origin.path("properties").has(OriginField.MARKS)) {
            properties.putIfAbsent(OriginField.NAME, OriginMapping.mapping(origin, null));
            properties
                    .withObjectProperty(OriginField.NAME)
                    .withObjectProperty("properties")
                    .set(OriginField.MARKS, DefaultMappings.type("keyword"));
        }
    }

    /** The body for {@code PUT _mapping}, or null if nothing is missing. */
    public @Nullable JsonNode request() {
        return properties.isEmpty() ? null : Json.MAPPER.createObjectNode().set("properties", properties);
    }

    /** Notes the fields that the request adds as the sink's own. {@code seq} is that of the table's record. */
    public void noteIn(IndexMeta meta, IndexDefinition definition, String table, long seq) {
        added.forEach((path, field) -> {
            if (field.declared == null) {
                meta.columns.add(path);
            } else {
                meta.overrides.put(
                        path, new IndexMeta.AppliedOverride(definition.declarer(), field.declared, field.otherwise));
            }
            if (!field.isExtra && seq > 0) {
                meta.mappedAt.merge(table, seq, Math::max);
            }
        });
    }

    public boolean hasExtras() {
        return added.values().stream().anyMatch(field -> field.isExtra);
    }

    /** How many fields the extended mapping has, as the index's limit counts them. */
    public int size() {
        return count(existing.path("properties")) + count(properties);
    }

    public List<String> warnings() {
        return warnings;
    }

    /** Why the index cannot be written. A field that fits no value is passed over if its path is excused. */
    public List<String> errors(Predicate<String> isExcused) {
        return Stream.concat(
                        misfits.keySet().stream().filter(isExcused.negate()).map(misfits::get), errors.stream())
                .toList();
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
        } else if (!OriginMapping.isComplete(origin) || !OriginMapping.hasHash(origin) || newOwner != null) {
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
            if (field.isExtra) {
                warnIfMisspelt(prefix, name, shape);
            }
            if (field.isExtra && !addsExtras) {
                return;
            }
            ObjectNode addition =
                    present.isMissingNode() ? newField(path, field, open) : extendField(path, field, present, open);
            if (addition != null) {
                missing.set(name, addition);
            }
        });
        return missing;
    }

    /** An override need not name a column, so only its likeness to a column without one gives a typo away. */
    private void warnIfMisspelt(String prefix, String override, DocumentShape parent) {
        parent.fields.forEach((name, field) -> {
            if (!field.isExtra && !field.isOverridden() && NearestName.isTypo(override, name)) {
                warnings.add("mapping.overrides names %s, which is no column. Did you mean %s?"
                        .formatted(prefix + override, prefix + name));
            }
        });
    }

    private @Nullable ObjectNode newField(String path, DocumentShape field, boolean open) {
        if (!field.isOverridden()
                && (existing.path("runtime").has(path) || templates.matchesField(path, field.family))) {
            return null;
        }
        boolean wanted = field.isOverridden() || (open && field.mapping != null);
        ObjectNode mapping = field.mapping == null ? Json.MAPPER.createObjectNode() : field.mapping.deepCopy();
        if (!hasUnsigned
                && !field.isOverridden()
                && DocumentShape.typeOf(mapping).equals(DefaultMappings.UNSIGNED)) {
            mapping = DefaultMappings.keyword();
        }
        if (wanted) {
            added.put(path, field);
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
        if (!field.isExtra
                && (field.mapping == null
                        || !type.equals(DocumentShape.typeOf(field.mapping))
                        || ValueFamily.isContainer(present))) {
            String clash = "It maps " + path + " as " + type + ", which ";
            String remedy = " Convert the field with a transform, or change its mapping with millrace reindex.";
            switch (field.family.fit(present)) {
                case NONE -> misfits.put(path, clash + "fits none of the field's values." + remedy);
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
