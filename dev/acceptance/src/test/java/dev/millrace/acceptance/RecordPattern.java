package dev.millrace.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Topics;
import java.util.concurrent.atomic.AtomicInteger;

/** JSON that a record's value contains. {@code null} matches tombstones; markers match only if {@code op} asks. */
record RecordPattern(JsonNode pattern) {
    static final String READ = "{\"op\": \"r\"}";
    static final String CREATED = "{\"op\": \"c\"}";

    static RecordPattern parse(String json) {
        return new RecordPattern(Json.parse(json));
    }

    int count(Topics topics, String topic) {
        AtomicInteger count = new AtomicInteger();
        topics.read(topic, record -> {
            boolean isMarker = record.headers().lastHeader("millrace.value") != null;
            if (!isMarker && matches(Json.parse(record.value() == null ? "null" : new String(record.value(), UTF_8)))) {
                count.incrementAndGet();
            }
        });
        return count.get();
    }

    boolean matches(JsonNode value) {
        return contains(value, pattern)
                && (pattern.has("op") || !value.path("op").asText().equals("m"));
    }

    private static boolean contains(JsonNode value, JsonNode part) {
        if (!part.isObject()) {
            return value.equals(part);
        }
        return value.isObject()
                && part.propertyStream().allMatch(field -> contains(value.path(field.getKey()), field.getValue()));
    }
}
