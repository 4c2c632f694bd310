package dev.millrace.transforms.compat;

import dev.millrace.transforms.value.FieldValues;
import dev.millrace.transforms.value.InvalidRowException;
import java.time.DateTimeException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Text with <code>%{field}</code> for a value, and <code>%{{pattern}}</code> for {@code @timestamp} in UTC. */
public record LogstashTemplate(List<Part> parts) {
    public sealed interface Part {}

    public record Literal(String text) implements Part {}

    /** {@code spelling} stays in the text where the field is null or missing, as it does in Logstash. */
    public record Value(FieldReference field, String spelling) implements Part {}

    public record Time(String pattern) implements Part {}

    public static LogstashTemplate parse(String text) {
        List<Part> parts = new ArrayList<>();
        int at = 0;
        for (int open = text.indexOf("%{"); open >= 0; open = text.indexOf("%{", at)) {
            int close = text.indexOf('}', open);
            if (close < 0) {
                break;
            } else if (open > at) {
                parts.add(new Literal(text.substring(at, open)));
            }
            boolean isTime = text.startsWith("%{{", open) && text.startsWith("}}", close);
            at = close + (isTime ? 2 : 1);
            String inside = text.substring(open + (isTime ? 3 : 2), close);
            parts.add(isTime ? new Time(inside) : new Value(FieldReference.parse(inside), text.substring(open, at)));
        }
        if (at < text.length()) {
            parts.add(new Literal(text.substring(at)));
        }
        return new LogstashTemplate(List.copyOf(parts));
    }

    /** A list's items are joined by the separator, and an object is its JSON. */
    static String textOf(@Nullable Object value, String separator) {
        if (value instanceof List<?> items) {
            return items.stream().map(item -> textOf(item, separator)).collect(Collectors.joining(separator));
        }
        return value == null ? "" : FieldValues.text(value);
    }

    Function<LogstashEvent, String> compile() {
        List<Function<LogstashEvent, String>> pieces =
                parts.stream().map(LogstashTemplate::compile).toList();
        return row -> pieces.stream().map(piece -> piece.apply(row)).collect(Collectors.joining());
    }

    private static Function<LogstashEvent, String> compile(Part part) {
        if (part instanceof Value value) {
            return row -> row.get(value.field) == null ? value.spelling : textOf(row.get(value.field), ",");
        } else if (part instanceof Time time) {
            DateTimeFormatter format =
                    DateTimeFormatter.ofPattern(time.pattern, Locale.ROOT).withZone(ZoneOffset.UTC);
            return row -> row.get(FieldReference.TIMESTAMP) instanceof String text ? format.format(timeOf(text)) : "";
        }
        return row -> ((Literal) part).text;
    }

    private static ZonedDateTime timeOf(String text) {
        try {
            return OffsetDateTime.parse(text).toZonedDateTime();
        } catch (DateTimeException e) {
            throw new InvalidRowException("has an @timestamp that is not an instant. Set it with a date step");
        }
    }
}
