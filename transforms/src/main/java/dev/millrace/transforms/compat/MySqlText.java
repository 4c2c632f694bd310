package dev.millrace.transforms.compat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.ValueKind;
import dev.millrace.transforms.value.FieldConversion;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** Writes values as the text that MySQL's protocol sends, which the imitated tools pass on. */
final class MySqlText {
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
    private static final Pattern FRACTION = Pattern.compile("\\.\\d+");

    private MySqlText() {}

    static boolean isSet(Schema column) {
        return column.type() == Schema.Type.ARRAY && ValueKind.of(column.valueSchema()) == ValueKind.KEYWORD;
    }

    static String ofSet(Object labels) {
        return LogstashTemplate.textOf(labels, ",");
    }

    /** Writes an ISO time in the zone, if one is given. The fraction's digits stay, since they show the precision. */
    static String ofTime(String iso, @Nullable ZoneId zone) {
        try {
            TemporalAccessor time = DateTimeFormatter.ISO_DATE_TIME.parse(iso);
            Matcher fraction = FRACTION.matcher(iso);
            return SECONDS.format(zone == null ? time : Instant.from(time).atZone(zone))
                    + (fraction.find() ? fraction.group() : "");
        } catch (DateTimeException e) {
            return iso; // Another transform has put other text in the date's place.
        }
    }

    /** Converts a SET or a binary column to text, and returns null for a column of another type. */
    static @Nullable FieldConversion plan(Schema column) {
        if (ValueKind.of(column) == ValueKind.BYTES) {
            return FieldConversion.of(column, ValueKind.STRING.builder(), MySqlText::ofBytes);
        }
        return isSet(column) ? FieldConversion.of(column, ValueKind.STRING.builder(), MySqlText::ofSet) : null;
    }

    static String ofBytes(Object value) {
        return new String(value instanceof ByteBuffer buffer ? Utils.toArray(buffer) : (byte[]) value, UTF_8);
    }
}
