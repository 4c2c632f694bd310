package dev.millrace.core;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.connect.components.Versioned;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.storage.Converter;
import org.jspecify.annotations.Nullable;

/** Writes plain JSON that any consumer reads, with the types in a header. A message without the header has no schema. */
public final class MillraceConverter implements Converter, Versioned {

    private final JsonBuffer buffer = new JsonBuffer();
    private final SchemaCache<Plan> bySchema = new SchemaCache<>(schema -> new Plan(schema, TypesHeader.write(schema)));
    private final BoundedCache<ByteBuffer, Plan> byHeader = new BoundedCache<>(8192);
    private @Nullable Plan lastRead;
    private String headerName = HeaderNames.VALUE_TYPES;
    private boolean isKey;

    @Override
    public String version() {
        return MillraceVersion.CURRENT;
    }

    @Override
    public ConfigDef config() {
        return new ConfigDef();
    }

    @Override
    public void configure(Map<String, ?> settings, boolean isKey) {
        this.isKey = isKey;
        headerName = isKey ? HeaderNames.KEY_TYPES : HeaderNames.VALUE_TYPES;
    }

    @Override
    public byte @Nullable [] fromConnectData(String topic, @Nullable Schema schema, @Nullable Object value) {
        return fromConnectData(topic, new RecordHeaders(), schema, value);
    }

    @Override
    public byte @Nullable [] fromConnectData(
            String topic, Headers headers, @Nullable Schema schema, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        JsonCodec codec = UntypedCodec.INSTANCE;
        if (schema != null) {
            Plan plan = bySchema.get(schema);
            headers.add(headerName, plan.header);
            codec = plan.codec;
        } else {
            headers.remove(headerName); // A record that was read and is written again still has its old types.
        }
        try {
            byte[] json = codec.toJson(value, buffer);
            return !isKey && isSignal(headers) && Envelope.is(value) ? moveToHeader(json, headers) : json;
        } catch (IOException e) {
            throw Json.malformed("A JSON field of a record for " + topic, e);
        } catch (ClassCastException e) {
            throw new DataException("A record for " + topic + " does not match its schema.", e);
        }
    }

    @Override
    public SchemaAndValue toConnectData(String topic, byte @Nullable [] value) {
        return toConnectData(topic, new RecordHeaders(), value);
    }

    @Override
    public SchemaAndValue toConnectData(String topic, Headers headers, byte @Nullable [] message) {
        Header moved = isKey || (message != null && message.length > 0) ? null : headers.lastHeader(HeaderNames.VALUE);
        byte[] value = moved == null ? message : moved.value();
        if (value == null) {
            return SchemaAndValue.NULL;
        }
        Header types = headers.lastHeader(headerName);
        if (types == null || types.value() == null) {
            return new SchemaAndValue(null, read(UntypedCodec.INSTANCE, topic, value));
        }
        Plan plan = planFor(types.value());
        // The fields are read now, so that a damaged message meets Connect's error policy.
        return new SchemaAndValue(
                plan.schema,
                plan.codec instanceof RowType type
                        ? type.fromValues(type.readFields(value, 0, value.length))
                        : read(plan.codec, topic, value));
    }

    private static boolean isSignal(Headers headers) {
        return headers.lastHeader(HeaderNames.SWEEP) != null || headers.lastHeader(HeaderNames.HEARTBEAT) != null;
    }

    /**
     * Flink fails on an op that it does not know, but passes over a message without content. The value moves only here,
     * and comes back on reading, so that no transform takes a marker for a tombstone.
     */
    private static byte @Nullable [] moveToHeader(byte[] value, Headers headers) {
        headers.remove(HeaderNames.VALUE).add(HeaderNames.VALUE, value);
        return headers.lastHeader(HeaderNames.TOMBSTONE) == null ? new byte[0] : null;
    }

    private static @Nullable Object read(JsonCodec codec, String topic, byte[] message) {
        if (message.length == 0) {
            throw new DataException("A message in " + topic + " is empty, which is not JSON.");
        }
        try {
            return codec.readWhole(new JsonCursor(message));
        } catch (IOException e) {
            throw Json.malformed("A message in " + topic, e);
        }
    }

    private Plan planFor(byte[] header) {
        if (lastRead == null || !Arrays.equals(lastRead.header, header)) {
            lastRead = byHeader.get(ByteBuffer.wrap(header), unused -> new Plan(TypesHeader.read(header), header));
        }
        return lastRead;
    }

    /** A schema with its types header and its codec. */
    @SuppressWarnings("ArrayRecordComponent") // Plans are never compared.
    private record Plan(Schema schema, byte[] header, JsonCodec codec) {
        Plan(Schema schema, byte[] header) {
            this(schema, header, JsonCodec.of(schema));
        }
    }
}
