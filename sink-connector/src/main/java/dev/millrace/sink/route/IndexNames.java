package dev.millrace.sink.route;

import dev.millrace.sink.route.NameTemplate.Part;
import dev.millrace.sink.route.NameTemplate.Variable;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Makes legal index names from a template, whatever its variables hold. */
final class IndexNames {
    private static final Pattern ILLEGAL = Pattern.compile("[\\\\/*?\"<>|,#:\\s\\p{Cc}\\p{Cs}]");
    private static final Pattern ILLEGAL_START = Pattern.compile("^[-_+.]+");
    private static final int MAX_BYTES = 255;

    private IndexNames() {}

    static NameTemplate parse(String text) {
        NameTemplate template = NameTemplate.parse(text);
        if (template.isEmpty() || template.parts().get(0).variable().varies()) {
            throw new IllegalArgumentException(
                    "Start the name with text, ${topic}, ${db} or ${table}, so that a row cannot choose any index.");
        }
        boolean illegal = template.parts().stream()
                .anyMatch(part -> part.variable() == Variable.LITERAL
                        && ILLEGAL.matcher(part.text()).find());
        if (illegal || ILLEGAL_START.matcher(text).find()) {
            throw new IllegalArgumentException("An index name has no blank and none of \\ / * ? \" < > | , # :"
                    + " and starts with none of - _ + . To write to several indices, use targets.");
        }
        return template;
    }

    static String name(NameTemplate template, Function<Part, @Nullable String> values) {
        return finish(template.render(part -> clean(values.apply(part))));
    }

    /** Returns a wildcard pattern that matches every name that the template can give the table. */
    static String pattern(NameTemplate template, Function<Part, @Nullable String> values) {
        return finish(template.render(part -> part.variable().varies() ? "*" : clean(values.apply(part))));
    }

    private static String clean(@Nullable String value) {
        return value == null ? "null" : ILLEGAL.matcher(value).replaceAll("_");
    }

    private static String finish(@Nullable String rendered) {
        String name = ILLEGAL_START
                .matcher(Objects.requireNonNull(rendered))
                .replaceFirst("")
                .toLowerCase(Locale.ROOT);
        if (name.isEmpty() || name.startsWith("*") || name.getBytes(StandardCharsets.UTF_8).length > MAX_BYTES) {
            throw new DataException("Its index name would be empty or over " + MAX_BYTES + " bytes. Change index.");
        }
        return name;
    }
}
