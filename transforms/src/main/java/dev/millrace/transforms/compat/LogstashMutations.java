package dev.millrace.transforms.compat;

import dev.millrace.transforms.value.FieldConversion;
import dev.millrace.transforms.value.FieldValues;
import dev.millrace.transforms.value.InvalidRowException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The steps of {@code EditFields} that change one value. Each leaves alone a value that it is not meant for. */
final class LogstashMutations {
    private static final Pattern TRUE = Pattern.compile("(?i)true|t|yes|y|1|1\\.0");
    private static final Pattern FALSE = Pattern.compile("(?i)false|f|no|n|0|0\\.0|");
    private static final Pattern NUMBER = Pattern.compile("[+-]?(\\d+(\\.\\d+)?|\\.\\d+)([eE][+-]?\\d+)?");

    private LogstashMutations() {}

    static UnaryOperator<Object> converter(String type) {
        return eachItem(
                switch (type) {
                    case "string" -> FieldValues::text;
                    case "boolean" -> LogstashMutations::toBoolean;
                    case "integer" -> value -> whole(number(value, ",", '.'));
                    case "integer_eu" -> value -> whole(number(value, ".", ','));
                    case "float" -> value -> finite(number(value, ",", '.'));
                    case "float_eu" -> value -> finite(number(value, ".", ','));
                    default ->
                        throw new IllegalArgumentException(
                                "Convert to string, boolean, integer, float, integer_eu or float_eu.");
                });
    }

    static UnaryOperator<Object> ofText(String step) {
        return eachText(
                switch (step) {
                    case "uppercase" -> text -> text.toUpperCase(Locale.ROOT);
                    case "lowercase" -> text -> text.toLowerCase(Locale.ROOT);
                    case "capitalize" -> LogstashMutations::capitalize;
                    default -> String::trim;
                });
    }

    /** As in Ruby, empty items at the end are left out, and a space stands for any run of blanks. */
    static UnaryOperator<Object> splitter(String separator) {
        boolean byWords = separator.equals(" ");
        Pattern between = Pattern.compile(byWords ? "\\s+" : Pattern.quote(separator));
        return value -> {
            if (!(value instanceof String whole)) {
                return value;
            }
            String text = byWords ? whole.trim() : whole;
            if (separator.isEmpty()) {
                return text.codePoints().mapToObj(Character::toString).toList();
            }
            return text.isEmpty() ? List.of() : Arrays.asList(between.split(text));
        };
    }

    static UnaryOperator<Object> joiner(String separator) {
        return value -> value instanceof List<?> ? LogstashTemplate.textOf(value, separator) : value;
    }

    static UnaryOperator<Object> eachText(UnaryOperator<String> change) {
        return eachItem(value -> value instanceof String text ? change.apply(text) : value);
    }

    private static UnaryOperator<Object> eachItem(UnaryOperator<Object> change) {
        return value -> {
            if (value instanceof List<?>) {
                return FieldConversion.eachItem(value, change::apply);
            }
            return value instanceof Map<?, ?> ? value : change.apply(value);
        };
    }

    private static String capitalize(String text) {
        int first = text.isEmpty() ? 0 : text.offsetByCodePoints(0, 1);
        return text.substring(0, first).toUpperCase(Locale.ROOT)
                + text.substring(first).toLowerCase(Locale.ROOT);
    }

    private static Object toBoolean(Object value) {
        String text = value.toString();
        if (TRUE.matcher(text).matches()) {
            return true;
        }
        return FALSE.matcher(text).matches() ? (Object) false : value;
    }

    /** As in Ruby, a text stands for the number that it starts with, or else for 0. */
    private static BigDecimal number(Object value, String grouping, char point) {
        if (value instanceof Boolean yes) {
            return yes ? BigDecimal.ONE : BigDecimal.ZERO;
        } else if (value instanceof String text) {
            Matcher start = NUMBER.matcher(text.trim().replace(grouping, "").replace(point, '.'));
            return start.lookingAt() ? checked(start.group()) : BigDecimal.ZERO;
        }
        return checked(value);
    }

    private static BigDecimal checked(Object number) {
        try {
            return FieldValues.number(number);
        } catch (InvalidRowException e) {
            throw new InvalidRowException("has a value to convert that " + e.getMessage());
        }
    }

    private static Number whole(BigDecimal number) {
        BigInteger whole = number.toBigInteger();
        return whole.bitLength() < Long.SIZE ? (Number) whole.longValue() : whole;
    }

    private static Number finite(BigDecimal number) {
        return Double.isFinite(number.doubleValue()) ? (Number) number.doubleValue() : number;
    }
}
