package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the mapped fields that are no longer what their overrides or their columns say. Only fields that the sink made
 * are changed, and each change is noted in the {@link IndexMeta}. {@link MappingUpdate} adds those that are missing.
 */
final class FieldChanges {
    /** The parameters that do not decide how a document is indexed. */
    private static final Set<String> SEARCH_PARAMETERS = Set.of(
            "search_analyzer", "search_quote_analyzer", "meta", "fielddata", "eager_global_ordinals", "properties");
    /** A type's name alone brings these, so a user's mapping that lacks them is no misfit. */
    private static final Set<String> PROTECTIONS = Set.of("ignore_above", "depth_limit");

    final Map<String, JsonNode> byPath = new TreeMap<>();
    final List<String> misfits = new ArrayList<>();
    boolean needsNewIndex;
    boolean needsPass;
    boolean followsOverrides;
    boolean followsColumns;
    /** Whether a column's type differs from its field's, and the record is too old to say which is right. */
    boolean isOutdated;

    private final IndexDefinition definition;
    private final IndexMeta meta;
    private final ColumnEvidence evidence;
    private final boolean isNewlyDeclared;
    /** Whether the table may have differed from the index under an earlier release already. */
    private boolean hasOldMisfit;

    FieldChanges(
            JsonNode mapping,
            DocumentShape shape,
            IndexDefinition definition,
            IndexMeta meta,
            ColumnEvidence evidence,
            boolean isNewlyDeclared) {
        this.definition = definition;
        this.meta = meta;
        this.evidence = evidence;
        this.isNewlyDeclared = isNewlyDeclared;
        Set<String> seen = new HashSet<>();
        compare("", shape, mapping, seen);
        if (meta.adopted && evidence.seq() > 0 && !hasOldMisfit) {
            meta.mappedAt.putIfAbsent(evidence.table(), evidence.seq());
        }
        new TreeMap<>(meta.overrides).forEach((path, applied) -> {
            JsonNode present = FieldNameEscaper.mappingAt(mapping, path);
            // Without the column's name, an override of an escaped field would look removed.
            boolean isRemoved = !seen.contains(path)
                    && !path.contains("%")
                    && !definition.overrides().byPath().containsKey(path);
            if (isRemoved && applied.otherwise() != null && !present.isMissingNode()) {
                removeOverride(path, applied, applied.otherwise(), present);
            }
        });
    }

    private void compare(String prefix, DocumentShape shape, JsonNode object, Set<String> seen) {
        shape.fields.forEach((name, field) -> {
            String path = prefix + name;
            JsonNode present = object.path("properties").path(name);
            IndexMeta.AppliedOverride applied = meta.overrides.get(path);
            if (present.isMissingNode()) {
                return;
            } else if (field.declared != null) {
                compareOverride(path, field, present, applied);
            } else if (!field.isExtra && applied != null) {
                removeOverride(path, applied, field.mapping, present);
            } else if (!field.isExtra) {
                compareColumn(path, field, present);
            }
            seen.add(path);
            if (!byPath.containsKey(path)) {
                compare(path + ".", field, present, seen);
            }
        });
    }

    private void compareOverride(
            String path, DocumentShape field, JsonNode present, IndexMeta.@Nullable AppliedOverride applied) {
        ObjectNode declared = Objects.requireNonNull(field.declared);
        ObjectNode wanted = Objects.requireNonNull(field.mapping);
        if (applied != null && applied.mapping().equals(declared)) {
            String length = DocumentShape.VECTOR_LENGTHS.getOrDefault(DocumentShape.typeOf(wanted), "");
            if (wanted.has(length)
                    && present.has(length)
                    && wanted.get(length).asInt() != present.get(length).asInt()) {
                retype(path, wanted, present, false, false);
            }
            return;
        }
        boolean isApplied = agrees(wanted, present) && (!DefaultMappings.isDefault(present) || agrees(present, wanted));
        boolean isOurs = applied == null
                ? isOurColumn(path, present) || (meta.mayAdopt(path) && isApplied)
                : applied.declarer().equals(definition.declarer()) || isNewlyDeclared;
        if (!isOurs) {
            if (!agrees(wanted, present)) {
                misfits.add("The override of " + path + " is not applied, since "
                        + (applied == null
                                ? "that field's mapping is not known to be the sink's. Remove the override, or drop the mapping with millrace reindex."
                                : applied.declarer() + " gives that field another. Make the two agree."));
            }
            return;
        }
        ObjectNode otherwise = applied != null
                ? applied.otherwise()
                : DefaultMappings.isDefault(present) ? (ObjectNode) present : null;
        meta.overrides.put(
                path,
                new IndexMeta.AppliedOverride(
                        definition.declarer(), declared, field.isExtra ? otherwise : field.otherwise));
        meta.columns.remove(path);
        if (applied != null || !isApplied) {
            followsOverrides = true;
            replace(path, wanted, present, applied == null ? null : applied.mapping());
        }
    }

    private void removeOverride(
            String path, IndexMeta.AppliedOverride applied, @Nullable ObjectNode wanted, JsonNode present) {
        if (applied.declarer().equals(definition.declarer())) {
            meta.overrides.remove(path);
            if (wanted != null) {
                meta.columns.add(path);
            }
            if (!present.equals(wanted)) {
                followsOverrides = true;
                replace(path, wanted == null ? DefaultMappings.type("object") : wanted, present, applied.mapping());
            }
        }
    }

    private void compareColumn(String path, DocumentShape field, JsonNode present) {
        ObjectNode wanted = field.mapping;
        boolean fits = field.family.fit(present) == ValueFamily.Fit.ALL;
        if (meta.mayAdopt(path) && DefaultMappings.isDefault(present) && !meta.columns.contains(path)) {
            if (present.equals(wanted)) {
                meta.columns.add(path);
            } else if (!fits && field.family != ValueFamily.ANY && (wanted == null || !serves(present, wanted))) {
                // Only the user knows what a JSON column holds, and so whether their mapping suits it.
                misfit(path, present, "that mapping is not known to be the sink's. Change it with millrace reindex.");
            }
        }
        if (!isOurColumn(path, present)
                || (wanted == null ? ValueFamily.isContainer(present) : serves(present, wanted))) {
            return;
        }
        boolean widens = wanted != null
                && (DocumentShape.typeOf(present) + DocumentShape.typeOf(wanted))
                        .matches("(short|long|float)double|shortlong");
        if (retype(path, wanted == null ? DefaultMappings.type("object") : wanted, present, widens, fits)) {
            meta.columns.removeIf(column -> column.equals(path) || column.startsWith(path + "."));
            if (wanted != null) {
                meta.columns.add(path);
            }
        }
    }

    /** Tables that share a field may differ in its type, and would change it back and forth. Only a wider number suits all. */
    private boolean retype(String path, ObjectNode wanted, JsonNode present, boolean widens, boolean fits) {
        // An upgrade alone starts no rebuild, so the table must first have been seen to agree with the index.
        boolean mayBeOld = meta.adopted && !meta.mappedAt.containsKey(evidence.table());
        if (evidence.seq() <= meta.mappedAt.getOrDefault(evidence.table(), 0L)) {
            isOutdated |= evidence.seq() > 0;
            return false;
        } else if ((!widens || mayBeOld) && !evidence.isSoleWriter().test(path)) {
            hasOldMisfit |= widens;
            if (!fits) {
                misfit(
                        path,
                        present,
                        "other tables or shards may write it too. Give it a type that suits all, in mapping.overrides"
                                + " or with millrace reindex.");
            }
            return false;
        }
        followsColumns = true;
        replace(path, wanted, present, null);
        return true;
    }

    private void misfit(String path, JsonNode present, String why) {
        misfits.add("It maps " + path + " as " + DocumentShape.typeOf(present) + ", which does not fit all values of "
                + evidence.table() + ". The field stays so, since " + why);
    }

    /** {@code override} is the one that the field had, or null if it had its column's mapping. */
    private void replace(String path, ObjectNode wanted, JsonNode present, @Nullable JsonNode override) {
        JsonNode before = override == null ? present : override;
        ObjectNode replacement = wanted.deepCopy();
        if (ValueFamily.isContainer(wanted) && ValueFamily.isContainer(present)) {
            present.path("properties").forEachEntry((name, inner) -> {
                if (override == null || !before.path("properties").has(name)) {
                    replacement.withObjectProperty("properties").putIfAbsent(name, inner);
                }
            });
        }
        byPath.put(path, replacement);
        // The server would accept a mapping that lacks an inner field, and keep that field.
        needsNewIndex |= !DocumentShape.typeOf(wanted).equals(DocumentShape.typeOf(present))
                || ValueFamily.isContainer(wanted) != ValueFamily.isContainer(present)
                || Stream.of("fields", "properties")
                        .anyMatch(inner -> before.path(inner)
                                .propertyStream()
                                .anyMatch(one -> !replacement.path(inner).has(one.getKey())));
        needsPass |= !forIndexing(wanted).equals(forIndexing(before))
                || (override != null && !wanted.path("properties").equals(before.path("properties")));
    }

    /** An embedded row is the sink's if all of its fields are. */
    private boolean isOurColumn(String path, JsonNode present) {
        JsonNode inner = present.path("properties");
        return inner.isEmpty()
                ? meta.columns.contains(path) && DefaultMappings.isDefault(present)
                : present.size() == 1
                        && inner.propertyStream()
                                .allMatch(field -> isOurColumn(path + "." + field.getKey(), field.getValue()));
    }

    /** A text field keeps its keyword, since searches may sort by it. A keyword stands in for a type that the server lacks. */
    private static boolean serves(JsonNode present, ObjectNode wanted) {
        return agrees(wanted, present)
                || (DocumentShape.typeOf(wanted).equals(DefaultMappings.UNSIGNED)
                        && present.equals(DefaultMappings.keyword()));
    }

    /** Whether a mapping, as the server gives it back without its defaults, has all that is wanted. */
    private static boolean agrees(JsonNode wanted, JsonNode present) {
        if (!wanted.isObject()) {
            return texts(wanted).equals(texts(present))
                    || (wanted.isNumber() && wanted.asDouble() == present.asDouble());
        }
        return present.isObject()
                && wanted.propertyStream().allMatch(part -> {
                    JsonNode value = part.getValue();
                    return present.has(part.getKey())
                            ? agrees(value, present.get(part.getKey()))
                            : (value.isBoolean() && !part.getKey().equals("enabled"))
                                    || PROTECTIONS.contains(part.getKey())
                                    || value.asText().equals("object");
                });
    }

    private static List<String> texts(JsonNode value) {
        return (value.isArray() ? value.valueStream() : Stream.of(value))
                .map(JsonNode::asText)
                .toList();
    }

    private static JsonNode forIndexing(JsonNode mapping) {
        ObjectNode copy = mapping.deepCopy();
        return copy.remove(SEARCH_PARAMETERS);
    }
}
