package dev.millrace.core;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** The codec of a struct schema. It also creates the {@link Row}s of that schema. */
public final class RowType extends JsonCodec {
    private final Schema schema;
    private final List<Field> fields;
    private final SerializableString[] names;
    /** Each name as it is written, with its colon. */
    private final byte[][] openings;

    private final JsonCodec[] codecs;

    final boolean holdsMutableValues;
    final boolean isEnvelope;
    private final boolean joinsParts;

    public RowType(Schema schema) {
        this.schema = schema;
        isEnvelope = Envelope.is(schema);
        joinsParts = isEnvelope && EnvelopeJson.fits(schema);
        fields = schema.fields();
        names = fields.stream().map(field -> new SerializedString(field.name())).toArray(SerializableString[]::new);
        openings = Stream.of(names)
                .map(name -> ('"' + new String(name.asQuotedChars()) + "\":").getBytes(StandardCharsets.UTF_8))
                .toArray(byte[][]::new);
        codecs = fields.stream().map(field -> JsonCodec.of(field.schema())).toArray(JsonCodec[]::new);
        holdsMutableValues =
                fields.stream().anyMatch(field -> !field.schema().type().isPrimitive());
    }

    public Schema schema() {
        return schema;
    }

    /** Returns a row that takes over this JSON object, which must be in the form of the schema. */
    public Row fromJson(byte[] json) {
        return new Row(this, json, 0, json.length, null);
    }

    /** Returns a row that takes over these values, in field order, without the checks of {@link Struct#put}. */
    public Row fromValues(@Nullable Object... values) {
        return new Row(this, null, 0, 0, values);
    }

    public JsonCodec codec(int field) {
        return codecs[field];
    }

    @Override
    byte @Nullable [] withoutGenerator(@Nullable Object value) {
        byte[] json = super.withoutGenerator(value);
        return json == null && joinsParts && value instanceof Row row ? EnvelopeJson.of(row.values()) : json;
    }

    @Override
    void writePresent(Object value, JsonBuffer json) throws IOException {
        if (value instanceof Row row && row.copyJsonTo(json)) {
            return;
        }
        Struct struct = (Struct) value;
        JsonGenerator out = json.out();
        out.writeStartObject();
        for (int i = 0; i < codecs.length; i++) {
            out.writeFieldName(names[i]);
            codecs[i].write(Row.valueOf(struct, fields.get(i)), json);
        }
        out.writeEndObject();
    }

    /** Finds where the object ends, and leaves its fields unread until someone asks for one. */
    @Override
    Object readPresent(JsonCursor in) throws IOException {
        in.require(in.peek() == '{');
        int start = in.skip();
        return new Row(this, in.bytes(), start, in.position() - start, null);
    }

    @Nullable
    Object[] readFields(byte[] source, int offset, int length) {
        @Nullable Object[] values = new Object[codecs.length];
        JsonCursor in = new JsonCursor(source, offset, length);
        int index = -1;
        try {
            for (boolean more = in.enter('{', '}'); more; more = in.another('}')) {
                boolean inOrder = index + 1 < codecs.length && in.take(openings[index + 1]);
                index = inOrder ? index + 1 : indexOf(in.name());
                values[index] = codecs[index].read(in);
            }
            in.requireEnd();
            return values;
        } catch (IOException e) {
            throw Json.malformed(index < 0 ? "The record" : fields.get(index).name(), e);
        }
    }

    private int indexOf(String name) {
        Field field = schema.field(name);
        if (field == null) {
            throw new DataException("The record has a field, " + name + ", that its types do not declare.");
        }
        return field.index();
    }
}
