package dev.millrace.transforms;

import dev.millrace.core.HeaderNames;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.Row;
import dev.millrace.core.SettingParsers;
import dev.millrace.core.ValueKind;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Makes the key the id that go-mysql-elasticsearch gives the row, so that its documents are replaced, not doubled. */
public final class RiverKey<R extends ConnectRecord<R>> extends RowTransform<R> {
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
    private static final int SECONDS_LENGTH = "2024-05-06T07:08:09".length();

    private ZoneId zone = ZoneId.of("UTC");

    @Override
    void define(TransformSettings settings) {
        settings.timezone("The zone of the river's process, in which a `TIMESTAMP` stands in an id.");
    }

    @Override
    Action<R> action(ParsedSettings config) {
        zone = config.parse(TransformSettings.TIMEZONE, SettingParsers::zone);
        return this::withRiverKey;
    }

    /** A tombstone's key must change too. */
    @Override
    public @Nullable R apply(R record) {
        return record.value() == null && concerns(record) ? withRiverKey(record) : super.apply(record);
    }

    private R withRiverKey(R record) {
        if (!(record.key() instanceof Struct key) || HeaderNames.isSignal(record)) {
            return record;
        }
        StringJoiner id = new StringJoiner(":");
        for (Field field : key.schema().fields()) {
            Object value = Row.valueOf(key, field);
            if (value == null) {
                return record; // The river stopped at such a row, so it has no id to keep.
            }
            id.add(text(value, field.schema()));
        }
        return withKey(record, id.toString());
    }

    private String text(Object value, Schema column) {
        String text = Objects.requireNonNullElse(MySqlText.of(column), FieldValues.textOf(column))
                .apply(value);
        return switch (ValueKind.of(column)) {
            case BOOLEAN -> (Boolean) value ? "1" : "0";
            case DECIMAL, FLOAT32, FLOAT64 ->
                new BigDecimal(text).stripTrailingZeros().toPlainString();
            case DATETIME -> text.replace('T', ' ');
            case TIMESTAMP ->
                text.startsWith("0000")
                        ? text.replace('T', ' ').replace("Z", "")
                        : SECONDS.format(Instant.parse(text).atZone(zone))
                                + text.substring(SECONDS_LENGTH, text.length() - 1);
            default -> text;
        };
    }
}
