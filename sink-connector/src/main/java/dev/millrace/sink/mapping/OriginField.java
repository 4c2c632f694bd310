package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The field that says where a document came from. */
public final class OriginField {
    public static final String NAME = "_origin";
    public static final String TABLE = "table";
    public static final String PARTITION = "partition";
    public static final String SEQ = "seq";
    public static final String ROW = "row";
    public static final String VIA = "via";
    /**
     * Holds {@link #GUARD_VALUE}, which no dynamic mapping accepts. So when a write makes the cluster recreate a
     * deleted index, it fails there and leaves no guessed types behind.
     */
    public static final String GUARD = "guard";

    public static final String GUARD_VALUE = "[0,{}]";

    /** In the mapping only. Its {@code null_value} cannot be changed, so the first table to set it keeps it.
     * A table that takes the index over adds {@code owner1}, the next one {@code owner2}, and so on. */
    private static final String OWNER = "owner";

    private static final Map<String, String> SEARCHED =
            Map.of(TABLE, "keyword", PARTITION, "integer", SEQ, "long", ROW, "keyword", VIA, "keyword");

    private OriginField() {}

    public static String path(String part) {
        return NAME + "." + part;
    }

    /** This release writes format 1, which has no {@code version}. */
    public static boolean isOfLaterFormat(JsonNode origin) {
        return origin.path("version").asLong(1) > 1;
    }

    static ObjectNode mapping(JsonNode held, @Nullable String owner) {
        ObjectNode mapping = DefaultMappings.type("object").put("dynamic", false);
        ObjectNode parts = mapping.putObject("properties");
        SEARCHED.forEach((name, type) -> {
            if (!held.path("properties").has(name)) {
                parts.set(name, DefaultMappings.type(type).put("doc_values", name.equals(TABLE)));
            }
        });
        if (owner != null) {
            parts.set(
                    ownerField(owners(held).size()),
                    DefaultMappings.type("keyword").put("null_value", owner));
        }
        return mapping;
    }

    static boolean isComplete(JsonNode held) {
        return held.path("dynamic").asText().equals("false")
                && SEARCHED.keySet().stream().allMatch(held.path("properties")::has);
    }

    /** Whether what is there can be searched as a sweep must. */
    static boolean isUsable(JsonNode held) {
        return DocumentShape.typeOf(held).equals("object")
                && held.path("enabled").asBoolean(true)
                && SEARCHED.entrySet().stream().allMatch(part -> {
                    JsonNode mapping = held.path("properties").path(part.getKey());
                    return mapping.isMissingNode()
                            || (DocumentShape.typeOf(mapping).equals(part.getValue())
                                    && mapping.path("index").asBoolean(true)
                                    && !mapping.has("normalizer"));
                });
    }

    /** The tables that have owned an index, given its mapping of this field. The last one owns it now. */
    public static List<String> owners(JsonNode held) {
        return Stream.iterate(0, number -> number + 1)
                .map(number -> held.path("properties").path(ownerField(number)).path("null_value"))
                .takeWhile(JsonNode::isTextual)
                .map(JsonNode::asText)
                .toList();
    }

    public static String describeClash(String owner, String other) {
        return "It holds the documents of " + owner + ", which those of " + other + " could overwrite. Give each table"
                + " its own index, or set id: to ${table}:${key}, or to ${key} if no key is in both.";
    }

    private static String ownerField(int number) {
        return number == 0 ? OWNER : OWNER + number;
    }
}
