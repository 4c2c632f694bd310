package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.ValueKind;
import java.util.List;
import java.util.Set;

/** What a field's values look like in JSON, which decides whether a mapping can take them. */
enum ValueFamily {
    BOOLEAN("boolean"),
    SMALL_INTEGER("long"),
    INTEGER("long"),
    LARGE_INTEGER("long"),
    FRACTION("double"),
    DATE("date"),
    STRING("string"),
    OBJECT("object"),
    ANY("object");

    enum Fit {
        ALL,
        SOME,
        NONE
    }

    private static final Set<String> STRINGS = Set.of("text", "keyword", "match_only_text", "wildcard");
    private static final List<String> NUMBERS = List.of(
            "byte", "short", "integer", "long", "float", "double", "unsigned_long", "half_float", "scaled_float");

    /** The type that dynamic mapping detects for such a value. */
    final String detected;

    ValueFamily(String detected) {
        this.detected = detected;
    }

    static ValueFamily of(ValueKind kind) {
        return switch (kind) {
            case BOOLEAN -> BOOLEAN;
            case INT8, INT16 -> SMALL_INTEGER;
            case INT32 -> INTEGER;
            case INT64, UINT64 -> LARGE_INTEGER;
            case FLOAT32, FLOAT64, DECIMAL, CONNECT_DECIMAL, VECTOR -> FRACTION;
            case DATE, DATETIME, TIMESTAMP, CONNECT_DATE, CONNECT_TIMESTAMP -> DATE;
            case STRING, TEXT, KEYWORD, BYTES, CONNECT_TIME -> STRING;
            case STRUCT, GEO_POINT, GEOMETRY -> OBJECT;
            case JSON, MAP, ARRAY -> ANY;
        };
    }

    static boolean isContainer(JsonNode mapping) {
        return Set.of("object", "nested").contains(DocumentShape.typeOf(mapping))
                && mapping.path("enabled").asBoolean(true);
    }

    /** How many of these values fit a field that is not mapped as the sink would have mapped it. */
    Fit fit(JsonNode mapping) {
        String type = DocumentShape.typeOf(mapping);
        boolean scalar = STRINGS.contains(type) || NUMBERS.contains(type) || type.matches("date.*|boolean");
        if (!mapping.path("enabled").asBoolean(true)) {
            return Fit.ALL;
        } else if (this == ANY) {
            return Fit.SOME;
        } else if (this == OBJECT) {
            return scalar ? Fit.NONE : Fit.ALL;
        } else if (isContainer(mapping)) {
            return Fit.NONE;
        } else if (STRINGS.contains(type) || holdsAll(type)) {
            return Fit.ALL;
        }
        boolean fitsNone = this != STRING
                && (type.equals("boolean") || (this == BOOLEAN && scalar) || (this == DATE && NUMBERS.contains(type)));
        return fitsNone && !mapping.path("ignore_malformed").asBoolean() ? Fit.NONE : Fit.SOME;
    }

    private boolean holdsAll(String type) {
        return switch (this) {
            case SMALL_INTEGER -> type.matches("short|integer|long|float|double");
            case INTEGER -> type.matches("integer|long|float|double");
            case LARGE_INTEGER, FRACTION -> type.equals("double");
            default -> false;
        };
    }
}
