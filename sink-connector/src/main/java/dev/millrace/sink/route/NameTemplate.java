package dev.millrace.sink.route;

import dev.millrace.sink.event.DateFields;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text with variables, such as {@code orders-${row.created|yyyy.MM}}. A value is never read as a template. */
record NameTemplate(String text, List<Part> parts) {
    private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^{}|]*)(?:\\|([^{}]*))?}");
    private static final String ROW_PREFIX = "row.";

    enum Variable {
        LITERAL,
        TOPIC,
        SERVER,
        DB,
        TABLE,
        PARTITION,
        OFFSET,
        KEY,
        ROW;

        /** Whether two records of one table can give it different values. */
        boolean varies() {
            return compareTo(PARTITION) >= 0;
        }
    }

    /** {@code text} is a literal's own, or the name of a row's field. */
    record Part(Variable variable, String text, @Nullable DateTimeFormatter format) {
        @Nullable
        String formatted(String value) {
            if (format == null) {
                return value;
            }
            return DateFields.isImpossible(value) ? null : format.format(DateFields.of(value, text));
        }
    }

    static NameTemplate parse(String text) {
        List<Part> parts = new ArrayList<>();
        Matcher variable = VARIABLE.matcher(text);
        int end = 0;
        while (variable.find()) {
            addLiteral(text.substring(end, variable.start()), parts);
            parts.add(variable(variable.group(1).strip(), variable.group(2)));
            end = variable.end();
        }
        addLiteral(text.substring(end), parts);
        return new NameTemplate(text, List.copyOf(parts));
    }

    static NameTemplate literal(String text) {
        return new NameTemplate(text, List.of(new Part(Variable.LITERAL, text, null)));
    }

    boolean isEmpty() {
        return parts.isEmpty();
    }

    boolean varies() {
        return parts.stream().anyMatch(part -> part.variable.varies());
    }

    boolean uses(Variable variable) {
        return parts.stream().anyMatch(part -> part.variable == variable);
    }

    /** Returns null if any variable's value is null. */
    @Nullable
    String render(Function<Part, @Nullable String> values) {
        String result = "";
        for (Part part : parts) {
            String value = part.variable == Variable.LITERAL ? part.text : values.apply(part);
            if (value == null) {
                return null;
            }
            result = result.isEmpty() ? value : result.concat(value);
        }
        return result;
    }

    private static void addLiteral(String text, List<Part> parts) {
        if (text.contains("${")) {
            throw new IllegalArgumentException("A ${ is not closed. Write a variable as ${table} or ${row.field}.");
        }
        if (!text.isEmpty()) {
            parts.add(new Part(Variable.LITERAL, text, null));
        }
    }

    private static Part variable(String name, @Nullable String format) {
        if (name.toLowerCase(Locale.ROOT).startsWith(ROW_PREFIX) && name.length() > ROW_PREFIX.length()) {
            return new Part(Variable.ROW, name.substring(ROW_PREFIX.length()), format == null ? null : dates(format));
        }
        if (format != null) {
            throw new IllegalArgumentException("Only a ${row.field} takes a date pattern.");
        }
        return Arrays.stream(Variable.values())
                .filter(known -> known != Variable.LITERAL && known != Variable.ROW)
                .filter(known -> known.name().equalsIgnoreCase(name))
                .map(known -> new Part(known, name, null))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("${" + name + "} is not a variable. Use ${topic},"
                        + " ${server}, ${db}, ${table}, ${key}, ${row.field}, ${partition} or ${offset}."));
    }

    private static DateTimeFormatter dates(String pattern) {
        try {
            DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern.strip(), Locale.ROOT);
            if (!format.format(OffsetDateTime.now(ZoneOffset.UTC)).isEmpty()) {
                return format;
            }
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new IllegalArgumentException("'" + pattern + "' is not a date pattern such as yyyy.MM.", e);
        }
        throw new IllegalArgumentException("Put a date pattern such as yyyy.MM after the |.");
    }
}
