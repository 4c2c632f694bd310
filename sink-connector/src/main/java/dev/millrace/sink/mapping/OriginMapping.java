package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.sink.api.model.OriginField;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The mapping of {@link OriginField}. Besides making the field searchable, it records which table owns the index. */
public final class OriginMapping {

    /**
     * A field that exists only in the mapping. Its {@code null_value} cannot be changed, so the first table to set it
     * owns the index. A table that takes the index over adds {@code owner1}, the next one {@code owner2}, and so on.
     */
    private static final String OWNER = "owner";

    private static final Map<String, String> SEARCHED = Map.ofEntries(
            Map.entry(OriginField.TABLE, "keyword"),
            Map.entry(OriginField.PARTITION, "integer"),
            Map.entry(OriginField.SEQ, "long"),
            Map.entry(OriginField.ROW, "keyword"),
            Map.entry(OriginField.VIA, "keyword"));

    private OriginMapping() {}

    static ObjectNode mapping(JsonNode existing, @Nullable String owner) {
        ObjectNode mapping = DefaultMappings.type("object").put("dynamic", false);
        ObjectNode parts = mapping.putObject("properties");
        SEARCHED.forEach((name, type) -> {
            if (!existing.path("properties").has(name)) {
                parts.set(name, DefaultMappings.type(type).put("doc_values", name.equals(OriginField.TABLE)));
            }
        });
        if (!hasHash(existing)) {
            // The server cannot give doc values to a field that exists, but it can add a multi-field that has them.
            JsonNode seq = parts.has(OriginField.SEQ)
                    ? parts.get(OriginField.SEQ)
                    : existing.path("properties").get(OriginField.SEQ);
            ObjectNode withValue = seq.deepCopy();
            withValue
                    .withObjectProperty("fields")
                    .set("value", DefaultMappings.type("long").put("index", false));
            parts.set(OriginField.SEQ, withValue);
            parts.set(OriginField.HASH, DefaultMappings.type("long").put("index", false));
        }
        if (owner != null) {
            String nextField = ownerField(owners(existing).size());
            parts.set(nextField, DefaultMappings.type("keyword").put("null_value", owner));
        }
        return mapping;
    }

    /** Returns the mapping with the part by which a rebuild finds the documents that a pass has yet to renew. */
    public static ObjectNode withRevision(JsonNode existing) {
        ObjectNode mapping = mapping(existing, null);
        ObjectNode parts = mapping.withObjectProperty("properties");
        existing.path("properties").forEachEntry(parts::putIfAbsent);
        parts.set(OriginField.REVISION, DefaultMappings.type("long"));
        return mapping;
    }

    /** Every index gets that part before its first successor is made, so one without it needs no search for any. */
    public static boolean hasRevision(IndexDescription index) {
        return index.fields().path(OriginField.NAME).path("properties").has(OriginField.REVISION);
    }

    static boolean hasHash(JsonNode existing) {
        return existing.path("properties").has(OriginField.HASH);
    }

    static boolean isComplete(JsonNode existing) {
        return existing.path("dynamic").asText().equals("false")
                && SEARCHED.keySet().stream().allMatch(existing.path("properties")::has);
    }

    /** Whether an index's existing mapping of the field lets a sweep search it. */
    static boolean isUsable(JsonNode existing) {
        return DocumentShape.typeOf(existing).equals("object")
                && existing.path("enabled").asBoolean(true)
                && SEARCHED.entrySet().stream().allMatch(part -> {
                    JsonNode mapping = existing.path("properties").path(part.getKey());
                    return mapping.isMissingNode()
                            || (DocumentShape.typeOf(mapping).equals(part.getValue())
                                    && mapping.path("index").asBoolean(true)
                                    && !mapping.has("normalizer"));
                });
    }

    /** The tables that have owned an index, given its mapping of this field. The last one owns it now. */
    public static List<String> owners(JsonNode existing) {
        return Stream.iterate(0, number -> number + 1)
                .map(number ->
                        existing.path("properties").path(ownerField(number)).path("null_value"))
                .takeWhile(JsonNode::isTextual)
                .map(JsonNode::asText)
                .toList();
    }

    private static String ownerField(int number) {
        return number == 0 ? OWNER : OWNER + number;
    }
}
