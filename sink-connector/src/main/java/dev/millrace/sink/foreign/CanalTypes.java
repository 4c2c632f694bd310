package dev.millrace.sink.foreign;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.core.ValueKind;
import dev.millrace.sink.event.DateFields;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Renders Canal's text as our source renders the same columns. */
final class CanalTypes {
    private static final Pattern TYPE = Pattern.compile("(\\w*)(?:\\((\\d{1,3})\\))?");
    private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");
    private static final Pattern NUMBER = Pattern.compile("-?\\d+");
    private static final Pattern GEOMETRY =
            Pattern.compile("geometry|(multi)?(point|linestring|polygon)|geom(etry)?collection");
    private static final int SRID_BYTES = 4;

    private CanalTypes() {}

    /** {@code declaration} is as in {@code SHOW COLUMNS}, such as {@code int(10) unsigned}. */
    static ValueConversion of(String declaration, ZoneId zone) {
        String lower = declaration.toLowerCase(Locale.ROOT);
        Matcher type = TYPE.matcher(lower);
        int size = type.lookingAt() && type.group(2) != null ? Integer.parseInt(type.group(2)) : 0;
        return switch (type.group(1)) {
            case "tinyint", "smallint", "mediumint", "int", "integer" -> from(ValueKind.INT64, Long::valueOf);
            case "bigint" ->
                lower.contains("unsigned")
                        ? from(ValueKind.UINT64, CanalTypes::unsigned)
                        : from(ValueKind.INT64, Long::valueOf);
            case "decimal", "numeric" -> from(ValueKind.DECIMAL, text -> text);
            case "float" -> from(ValueKind.FLOAT32, Float::valueOf);
            case "double", "real" -> from(ValueKind.FLOAT64, Double::valueOf);
            case "bit" ->
                size <= 1
                        ? from(ValueKind.BOOLEAN, text -> text.equals("1") || text.equals("true"))
                        : size < Long.SIZE
                                ? from(ValueKind.INT64, Long::valueOf)
                                : from(ValueKind.UINT64, CanalTypes::unsigned);
            case "year" -> ValueConversion.toYear(text -> Short.valueOf((String) text));
            case "date" -> from(ValueKind.DATE, text -> DateFields.isImpossible(text) ? null : text);
            case "datetime" ->
                from(ValueKind.DATETIME, text -> DateFields.isImpossible(text) ? null : text.replace(' ', 'T'));
            case "timestamp" ->
                from(ValueKind.TIMESTAMP, text -> DateFields.isImpossible(text) ? null : inUtc(text, zone));
            case "time" -> from(ValueKind.KEYWORD, text -> text);
            case "json" -> from(ValueKind.JSON, text -> text.isEmpty() ? null : text);
            case "enum" -> enumeration(labels(declaration));
            case "set" -> set(labels(declaration));
            case "tinytext", "text", "mediumtext", "longtext" -> from(ValueKind.TEXT, text -> text);
            case "binary" -> from(ValueKind.BYTES, text -> Arrays.copyOf(bytes(text), Math.max(size, text.length())));
            case "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> from(ValueKind.BYTES, CanalTypes::bytes);
            default ->
                GEOMETRY.matcher(type.group(1)).matches()
                        ? from(ValueKind.GEOMETRY, CanalTypes::geometry)
                        : from(ValueKind.STRING, text -> text);
        };
    }

    private static ValueConversion from(ValueKind kind, Function<String, @Nullable Object> function) {
        return ValueConversion.to(kind, text -> function.apply((String) text));
    }

    private static String unsigned(String text) {
        return Long.toUnsignedString(new BigInteger(text).longValue());
    }

    private static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    private static String inUtc(String text, ZoneId zone) {
        int end = text.contains(".") ? text.indexOf('.') : text.length();
        LocalDateTime utc = LocalDateTime.parse(text.substring(0, end).replace(' ', 'T'))
                .atZone(zone)
                .withZoneSameInstant(ZoneOffset.UTC)
                .toLocalDateTime();
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(utc) + text.substring(end) + "Z";
    }

    private static List<String> labels(String declaration) {
        return LABEL.matcher(declaration)
                .results()
                .map(label -> label.group(1).replace("''", "'"))
                .toList();
    }

    /** Canal passes on the binlog's ordinal. Programs that copy its format may send the label. */
    private static ValueConversion enumeration(List<String> labels) {
        return from(ValueKind.KEYWORD, text -> {
            if (labels.isEmpty() || !NUMBER.matcher(text).matches()) {
                return text;
            }
            return text.equals("0") ? "" : labels.get(Integer.parseInt(text) - 1);
        });
    }

    private static ValueConversion set(List<String> labels) {
        return ValueConversion.toLabels(value -> {
            String text = (String) value;
            if (labels.isEmpty() || !NUMBER.matcher(text).matches()) {
                return text.isEmpty() ? List.of() : List.of(text.split(",", -1));
            }
            return IntStream.range(0, labels.size())
                    .filter(new BigInteger(text)::testBit)
                    .mapToObj(labels::get)
                    .toList();
        });
    }

    private static String geometry(String text) {
        byte[] stored = bytes(text);
        int srid = ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN).getInt(0);
        return ForeignGeometries.json(Arrays.copyOfRange(stored, SRID_BYTES, stored.length), srid);
    }
}
