package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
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

    /** In the mapping only. Its {@code null_value} cannot be changed, so the first table to set it keeps it. */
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
        ObjectNode mapping = Defaults.type("object").put("dynamic", false);
        ObjectNode parts = mapping.putObject("properties");
        SEARCHED.forEach((name, type) -> {
            if (!held.path("properties").has(name)) {
                parts.set(name, Defaults.type(type).put("doc_values", name.equals(TABLE)));
            }
        });
        if (owner != null) {
            parts.set(OWNER, Defaults.type("keyword").put("null_value", owner));
        }
        return mapping;
    }

    static boolean isComplete(JsonNode held) {
        return held.path("dynamic").asText().equals("false")
                && SEARCHED.keySet().stream().allMatch(held.path("properties")::has);
    }

    /** Whether what is there can be searched as a sweep must. */
    static boolean isUsable(JsonNode held) {
        return Shape.typeOf(held).equals("object")
                && held.path("enabled").asBoolean(true)
                && SEARCHED.entrySet().stream().allMatch(part -> {
                    JsonNode mapping = held.path("properties").path(part.getKey());
                    return mapping.isMissingNode()
                            || (Shape.typeOf(mapping).equals(part.getValue())
                                    && mapping.path("index").asBoolean(true)
                                    && !mapping.has("normalizer"));
                });
    }

    static @Nullable String owner(JsonNode held) {
        return held.path("properties").path(OWNER).path("null_value").textValue();
    }
}
