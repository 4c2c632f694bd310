package dev.millrace.sink.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A mapping's {@code dynamic_templates}. A field that one of them would catch is left to it. */
record DynamicTemplates(JsonNode list) {
    boolean matchesField(String path, ValueFamily family) {
        String name = path.substring(path.lastIndexOf('.') + 1);
        return list.valueStream().flatMap(JsonNode::valueStream).anyMatch(template -> {
            boolean regex = template.path("match_pattern").asText().equals("regex");
            boolean named = template.has("match") || template.has("path_match");
            // A rule for all objects is not meant for JSON and points, which need a mapping that takes them whole.
            return (named || (template.has("match_mapping_type") && !family.detected.equals("object")))
                    && passes(template, "match", "unmatch", name, regex)
                    && passes(template, "path_match", "path_unmatch", path, regex)
                    && passes(template, "match_mapping_type", "unmatch_mapping_type", family.detected, false);
        });
    }

    private static boolean passes(JsonNode template, String include, String exclude, String text, boolean regex) {
        return (!template.has(include) || matches(template.get(include), text, regex))
                && !(template.has(exclude) && matches(template.get(exclude), text, regex));
    }

    private static boolean matches(JsonNode patterns, String text, boolean regex) {
        return (patterns.isArray() ? patterns.valueStream() : Stream.of(patterns))
                .map(JsonNode::asText)
                .anyMatch(pattern -> text.matches(regex ? pattern : wildcard(pattern)));
    }

    private static String wildcard(String pattern) {
        return Arrays.stream(pattern.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
    }
}
