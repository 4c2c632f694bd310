package dev.millrace.sink.foreign;

import static dev.millrace.core.Envelope.field;

import dev.millrace.core.Envelope;
import dev.millrace.core.Origin;
import dev.millrace.core.SchemaCache;
import dev.millrace.sink.event.ChangeEvent;
import dev.millrace.sink.event.RecordValues;
import dev.millrace.sink.event.SweepEvent;
import dev.millrace.sink.event.TableEvent;
import dev.millrace.sink.flow.ExternalVersion;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/** Reads the envelopes of Debezium's connectors. */
final class DebeziumReader {
    private static final String UNAVAILABLE = "__debezium_unavailable_value";

    private final SchemaCache<ValueConversion> conversions = new SchemaCache<>(DebeziumTypes::of);

    static boolean wrote(SinkRecord record) {
        return Envelope.is(record.value()) || isBookkeeping(record);
    }

    List<TableEvent> read(SinkRecord record) {
        if (isBookkeeping(record)) {
            return List.of();
        }
        Object value = record.value();
        Origin origin = origin(field(value, Envelope.SOURCE));
        long nanos = field(value, "ts_ns") instanceof Number exact
                ? exact.longValue()
                : field(value, Envelope.TS_MS) instanceof Number millis
                        ? TimeUnit.MILLISECONDS.toNanos(millis.longValue())
                        : 0;
        String op = String.valueOf(field(value, Envelope.OP));
        return switch (op) {
            case "c", "r", "u", "d" -> {
                Object after = op.equals("d") ? null : after(value);
                Object before = image(field(value, Envelope.BEFORE));
                yield List.of(new ChangeEvent(
                        origin, convert(record.key()), before, after, nanos, ExternalVersion.NONE, false));
            }
            case "t" -> List.of(SweepEvent.ofTruncate(origin, nanos, record.originalKafkaPartition()));
            case "m" -> List.of();
            default -> throw new DataException("Its op is none of c, r, u, d, t and m.");
        };
    }

    /** Converts Debezium's logical types in a value to our kinds. Flattened records have those types too. */
    @Nullable
    Object convert(@Nullable Object value) {
        return value instanceof Struct struct ? conversions.get(struct.schema()).apply(struct) : value;
    }

    /** Whether the record is a heartbeat, a schema change or a transaction's boundary. */
    private static boolean isBookkeeping(SinkRecord record) {
        return record.valueSchema() != null
                && record.valueSchema().name() != null
                && record.valueSchema().name().startsWith("io.debezium.connector.");
    }

    private Object after(Object envelope) {
        Object after = image(field(envelope, Envelope.AFTER));
        if (after == null) {
            throw new DataException("It has no after image. Make Debezium capture whole rows.");
        }
        boolean partial = after instanceof Struct struct
                ? struct.schema().fields().stream().anyMatch(column -> UNAVAILABLE.equals(struct.get(column)))
                : after instanceof Map<?, ?> map && map.containsValue(UNAVAILABLE);
        if (partial) {
            throw new DataException("Debezium left out an unchanged large value. Set the table's REPLICA IDENTITY to"
                    + " FULL, or use Debezium's reselect post processor.");
        }
        return after;
    }

    /** MongoDB's images are JSON text, with an {@code _id} that no document may hold. */
    private @Nullable Object image(@Nullable Object image) {
        return convert(RecordValues.row(
                image instanceof String ? RecordValues.without(RecordValues.object(image), "_id") : image));
    }

    /** Builds the origin from the same parts as Debezium's default topic name. */
    private static Origin origin(@Nullable Object source) {
        String db = text(source, "db");
        String schema = text(source, "schema") + text(source, "keyspace");
        if (!schema.isEmpty()) {
            db = text(source, "connector").equals("sqlserver") ? db + "." + schema : schema;
        }
        return new Origin(text(source, "name"), db, text(source, "table") + text(source, "collection"));
    }

    private static String text(@Nullable Object source, String name) {
        return Objects.toString(field(source, name), "");
    }
}
