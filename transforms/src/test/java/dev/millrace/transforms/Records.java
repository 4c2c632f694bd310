package dev.millrace.transforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.Envelope;
import dev.millrace.core.Json;
import dev.millrace.core.JsonBuffer;
import dev.millrace.core.MillraceConverter;
import dev.millrace.core.Op;
import dev.millrace.core.Origin;
import dev.millrace.core.Row;
import dev.millrace.core.SeqStamp;
import dev.millrace.core.SourceBlock;
import dev.millrace.core.Sweep;
import dev.millrace.core.ValueKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.data.ConnectSchema;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Makes records of JSON, in which {@code '} stands for a quote where the text has no {@code "}. */
final class Records {
    static final String TOPIC = "db1.shop.orders";
    static final Origin ORIGIN = new Origin("db1", "shop", "orders");
    static final SeqStamp STAMP = new SeqStamp(ORIGIN, 5, 7);
    static final Struct KEY = struct("{'id': 1}");

    private Records() {}

    static Object untyped(String json) {
        try {
            return Json.MAPPER.readValue(json.contains("\"") ? json : json.replace('\'', '"'), Object.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** With the schema that the values suggest. A null is a string, but an envelope's images share their schema. */
    static Struct struct(String json) {
        Object value = untyped(json);
        return (Struct) typed(schemaOf(value), value);
    }

    static Struct column(SchemaBuilder schema, Object value) {
        return new Struct(Envelope.row(TOPIC)
                        .field("v", schema.optional().build())
                        .build())
                .put("v", value);
    }

    static SourceRecord record(Object value) {
        return new SourceRecord(
                Map.of(),
                Map.of("pos", 4),
                TOPIC,
                2,
                KEY.schema(),
                KEY,
                value instanceof Struct struct ? struct.schema() : null,
                value);
    }

    static SourceRecord keyless(Object value) {
        SourceRecord record = record(value);
        return record.newRecord(TOPIC, 2, null, null, record.valueSchema(), value, null);
    }

    static SourceRecord change(Op op, Struct before, Struct after) {
        return change(op, (after == null ? before : after).schema(), before, after);
    }

    static SourceRecord marker(Schema row) {
        SourceRecord marker = change(Op.MARKER, row, null, null);
        new Sweep(6, 3).addTo(marker.headers());
        return marker;
    }

    static SourceRecord change(Op op, Schema row, Struct before, Struct after) {
        Row source = new SourceBlock(
                        "mysql", ORIGIN, STAMP.run(), SourceBlock.Moment.outsideTheLog(1000), new JsonBuffer())
                .with(STAMP.seq());
        return record(new Envelope(TOPIC, row).of(op, before, after, source, 2000L));
    }

    /** The record as a sink gets it through Millrace's converter. */
    static SourceRecord sent(SourceRecord record) {
        MillraceConverter converter = new MillraceConverter();
        RecordHeaders headers = new RecordHeaders();
        byte[] message = converter.fromConnectData(TOPIC, headers, record.valueSchema(), record.value());
        SchemaAndValue read = converter.toConnectData(TOPIC, headers, message);
        return record.newRecord(record.topic(), 2, record.keySchema(), record.key(), read.schema(), read.value(), null);
    }

    /** The value as any consumer reads it. */
    static Object document(SourceRecord record) {
        if (record.value() != null && record.valueSchema() != null) {
            ConnectSchema.validateValue(record.valueSchema(), record.value());
        }
        byte[] message = new MillraceConverter().fromConnectData(TOPIC, record.valueSchema(), record.value());
        return message == null ? null : untyped(new String(message, UTF_8));
    }

    static Object part(SourceRecord record, String name) {
        return Envelope.field(document(record), name);
    }

    private static Schema schemaOf(Object value) {
        SchemaBuilder schema;
        if (value instanceof Map<?, ?> map) {
            schema = Envelope.row(TOPIC);
            Object image = map.get("after") == null ? map.get("before") : map.get("after");
            map.forEach((name, item) -> schema.field(
                    (String) name, schemaOf(Set.of("before", "after").contains(name) ? image : item)));
        } else if (value instanceof List<?> list) {
            schema = SchemaBuilder.array(schemaOf(list.isEmpty() ? null : list.get(0)));
        } else if (value instanceof BigDecimal) {
            schema = ValueKind.DECIMAL.builder();
        } else {
            schema =
                    SchemaBuilder.type(value == null ? Schema.Type.STRING : ConnectSchema.schemaType(value.getClass()));
        }
        return schema.optional().build();
    }

    private static Object typed(Schema schema, Object value) {
        if (value instanceof Map<?, ?> map) {
            Struct struct = new Struct(schema);
            schema.fields().forEach(field -> struct.put(field, typed(field.schema(), map.get(field.name()))));
            return struct;
        } else if (value instanceof List<?> list) {
            return list.stream().map(item -> typed(schema.valueSchema(), item)).toList();
        }
        return value instanceof BigDecimal number ? number.toPlainString() : value;
    }
}
