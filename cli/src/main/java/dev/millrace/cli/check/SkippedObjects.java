package dev.millrace.cli.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds objects in numeric fields. Under {@code ignore_malformed}, OpenSearch skips those without listing them as ignored. */
final class SkippedObjects {
    private static final Pattern NUMERIC =
            Pattern.compile("byte|short|integer|(unsigned_)?long|double|(half_|scaled_)?float");

    private SkippedObjects() {}

    /** Returns each such field of the document once, as "path as type". */
    static Stream<String> in(JsonNode document, JsonNode mapping) {
        return below("", document, mapping).distinct();
    }

    private static Stream<String> below(String path, JsonNode value, JsonNode mapping) {
        String type = mapping.path("type").asText();
        if (value.isArray()) {
            return value.valueStream().flatMap(item -> below(path, item, mapping));
        } else if (value.isObject() && NUMERIC.matcher(type).matches()) {
            return Stream.of(path + " as " + type);
        }
        return value.propertyStream()
                .flatMap(field -> below(
                        path.isEmpty() ? field.getKey() : path + "." + field.getKey(),
                        field.getValue(),
                        mapping.path("properties").path(field.getKey())));
    }
}
