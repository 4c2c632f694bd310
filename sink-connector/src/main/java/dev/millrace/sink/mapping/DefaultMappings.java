package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.core.ValueKind;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;

/** The mapping that each kind of value gets where nobody chose another. */
public final class DefaultMappings {
    /** The name of the schema of a year, which is otherwise a 16-bit integer. */
    public static final String YEAR = "dev.millrace.Year";

    static final String UNSIGNED = "unsigned_long";
    private static final int SHORT_STRING = 256;
    /** The most characters that are sure to fit Lucene's limit on a term. */
    private static final int LONGEST_TERM = 8191;
    /** MySQL allows 100 levels, and an embedded row adds a few. */
    private static final int DEEPEST_JSON = 128;

    private static final Set<JsonNode> ALL = Stream.concat(
                    Stream.of(ValueKind.values()).map(kind -> mappingOf(kind, false)),
                    Stream.of(mappingOf(ValueKind.INT16, true)))
            .collect(Collectors.toSet());

    private DefaultMappings() {}

    static ObjectNode mappingOf(Schema schema) {
        return mappingOf(ValueKind.of(schema), YEAR.equals(schema.name()));
    }

    private static ObjectNode mappingOf(ValueKind kind, boolean isYear) {
        return switch (kind) {
            case BOOLEAN -> type("boolean");
            // A column can then be widened without a new index.
            case INT8, INT16, INT32, INT64 -> lenient(isYear ? "short" : "long");
            case UINT64 -> lenient(UNSIGNED);
            case FLOAT32, VECTOR -> lenient("float");
            case FLOAT64, DECIMAL, CONNECT_DECIMAL -> lenient("double");
            case STRING -> {
                ObjectNode text = type("text");
                text.putObject("fields").set("keyword", type("keyword").put("ignore_above", SHORT_STRING));
                yield text;
            }
            case TEXT -> type("text");
            case KEYWORD, CONNECT_TIME -> keyword();
            case BYTES -> type("binary");
            case DATE, DATETIME, TIMESTAMP, CONNECT_DATE, CONNECT_TIMESTAMP -> lenient("date");
            case GEO_POINT -> lenient("geo_point");
            case JSON, GEOMETRY, ARRAY, MAP, STRUCT -> type("object").put("enabled", false);
        };
    }

    /** The mapping that a type's name stands for. Like the defaults, it lets a value that it cannot index be stored. */
    static ObjectNode named(String given) {
        String name = given.strip().toLowerCase(Locale.ROOT);
        return switch (name) {
            case "keyword" -> keyword();
            case "flattened" -> type(name).put("ignore_above", LONGEST_TERM).put("depth_limit", DEEPEST_JSON);
            case "byte", "short", "integer", "long", UNSIGNED, "half_float", "float", "double" -> lenient(name);
            case "date", "date_nanos", "ip", "geo_point", "geo_shape", "point", "shape" -> lenient(name);
            default -> type(name);
        };
    }

    /** Whether some kind of column gets exactly this mapping. */
    static boolean isDefault(JsonNode mapping) {
        return ALL.contains(mapping);
    }

    static ObjectNode keyword() {
        return type("keyword").put("ignore_above", LONGEST_TERM);
    }

    static ObjectNode type(String name) {
        return Json.MAPPER.createObjectNode().put("type", name);
    }

    /** With this mapping, values are still stored after their column changes its type, though not searchable. */
    private static ObjectNode lenient(String name) {
        return type(name).put("ignore_malformed", true);
    }
}
