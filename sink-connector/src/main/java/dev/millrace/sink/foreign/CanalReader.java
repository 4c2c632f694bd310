package dev.millrace.sink.foreign;

import static dev.millrace.core.Envelope.field;

import dev.millrace.core.BoundedCache;
import dev.millrace.core.Origin;
import dev.millrace.sink.event.ChangeEvent;
import dev.millrace.sink.event.RecordValues;
import dev.millrace.sink.event.SweepEvent;
import dev.millrace.sink.event.TableEvent;
import dev.millrace.sink.flow.ExternalVersion;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Reads Canal's flat messages, each of which holds several rows of one table, with every value as text. */
final class CanalReader {
    private static final int MAX_TABLE_SCHEMAS = 4096;

    private final ZoneId zone;
    private final BoundedCache<Columns, ValueConversion.Fields> conversions = new BoundedCache<>(MAX_TABLE_SCHEMAS);

    private record Columns(List<String> names, Map<?, ?> types) {}

    CanalReader(ZoneId zone) {
        this.zone = zone;
    }

    static boolean wrote(@Nullable Object message) {
        return field(message, "isDdl") instanceof Boolean
                && field(message, "type") instanceof String
                && field(message, "es") instanceof Number;
    }

    List<TableEvent> read(SinkRecord record) {
        Object message = record.value();
        Origin origin = new Origin(
                record.originalTopic(),
                Objects.toString(field(message, "database"), ""),
                Objects.toString(field(message, "table"), ""));
        long nanos =
                field(message, "ts") instanceof Number millis ? TimeUnit.MILLISECONDS.toNanos(millis.longValue()) : 0;
        return switch (String.valueOf(field(message, "type"))) {
            case "INSERT", "UPDATE", "INIT" -> changes(message, origin, nanos, false);
            case "DELETE" -> changes(message, origin, nanos, true);
            case "TRUNCATE" -> List.of(SweepEvent.ofTruncate(origin, nanos, record.originalKafkaPartition()));
            default -> List.of();
        };
    }

    private List<TableEvent> changes(Object message, Origin origin, long nanos, boolean deleted) {
        if (!(field(message, "data") instanceof List<?> rows)
                || !(field(message, "mysqlType") instanceof Map<?, ?> types)) {
            throw new DataException("It is a message of Canal's without data or mysqlType.");
        }
        List<?> keyNames = field(message, "pkNames") instanceof List<?> names ? names : List.of();
        List<?> olds = field(message, "old") instanceof List<?> list ? list : List.of();
        List<TableEvent> oldKeyDeletes = new ArrayList<>();
        List<TableEvent> changes = new ArrayList<>();
        for (int i = 0; i < rows.size(); i++) {
            Map<?, ?> values = RecordValues.object(Objects.requireNonNullElse(rows.get(i), ""));
            Struct key = key(keyNames, types, values);
            Struct row = typed(values.keySet(), types, values);
            Struct before = deleted ? row : null;
            if (i < olds.size() && olds.get(i) instanceof Map<?, ?> changed) {
                Map<Object, Object> old = new HashMap<>(values);
                old.putAll(changed);
                before = typed(values.keySet(), types, old);
                Struct oldKey = key(keyNames, types, old);
                if (!Objects.equals(key, oldKey)) {
                    oldKeyDeletes.add(
                            new ChangeEvent(origin, oldKey, before, null, nanos, ExternalVersion.NONE, false));
                    before = null;
                }
            }
            changes.add(new ChangeEvent(origin, key, before, deleted ? null : row, nanos, ExternalVersion.NONE, false));
        }
        // The deletes come first, since one row of a statement may take another row's old key.
        oldKeyDeletes.addAll(changes);
        return oldKeyDeletes;
    }

    private @Nullable Struct key(List<?> names, Map<?, ?> types, Map<?, ?> values) {
        return names.isEmpty() ? null : typed(names, types, values);
    }

    private Struct typed(Iterable<?> columns, Map<?, ?> types, Map<?, ?> values) {
        List<String> names = new ArrayList<>();
        columns.forEach(name -> names.add(String.valueOf(name)));
        ValueConversion.Fields conversion = conversions.get(
                new Columns(names, types),
                unused -> new ValueConversion.Fields(
                        names,
                        names.stream()
                                .map(name -> CanalTypes.of(String.valueOf(types.get(name)), zone))
                                .toList()));
        try {
            return conversion.apply(i -> Objects.toString(values.get(names.get(i)), null));
        } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException e) {
            // The cause would quote the value.
            throw new DataException("One of its values is not of the type that mysqlType gives.");
        }
    }
}
