package dev.millrace.core;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.List;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** The form of a struct schema, and the maker of its {@link Row}s. */
public final class RowType extends Form {
    private final Schema schema;
    private final List<Field> fields;
    private final SerializableString[] names;
    private final Form[] forms;
    private final boolean holdsMutableValues;

    public RowType(Schema schema) {
        this.schema = schema;
        fields = schema.fields();
        names = fields.stream().map(field -> new SerializedString(field.name())).toArray(SerializableString[]::new);
        forms = fields.stream().map(field -> Form.of(field.schema())).toArray(Form[]::new);
        holdsMutableValues =
                fields.stream().anyMatch(field -> !field.schema().type().isPrimitive());
    }

    public Schema schema() {
        return schema;
    }

    /** A row that takes over this JSON object, which must be in the form of the schema. */
    public Row fromJson(byte[] json) {
        return new Row(this, json, 0, json.length);
    }

    /** A row that takes over these values, in field order, without the checks of {@link Struct#put}. */
    public Row fromValues(@Nullable Object... values) {
        return new Row(this, values);
    }

    boolean holdsMutableValues() {
        return holdsMutableValues;
    }

    @Override
    void writePresent(Object value, JsonBuffer json) throws IOException {
        if (value instanceof Row row && row.copyJsonTo(json)) {
            return;
        }
        Struct struct = (Struct) value;
        JsonGenerator out = json.out();
        out.writeStartObject();
        for (int i = 0; i < forms.length; i++) {
            out.writeFieldName(names[i]);
            forms[i].write(Row.valueOf(struct, fields.get(i)), json);
        }
        out.writeEndObject();
    }

    /** Finds where the object ends, and leaves its fields unread until someone asks for one. */
    @Override
    Object readPresent(JsonParser in, byte[] source, int base) throws IOException {
        expect(in, JsonToken.START_OBJECT);
        int start = (int) in.currentTokenLocation().getByteOffset();
        in.skipChildren();
        int end = (int) in.currentLocation().getByteOffset();
        return new Row(this, source, base + start, end - start);
    }

    @Nullable
    Object[] readFields(byte[] source, int offset, int length) {
        @Nullable Object[] values = new Object[forms.length];
        String reading = "The record";
        try (JsonParser in = Json.FACTORY.createParser(source, offset, length)) {
            in.nextToken();
            expect(in, JsonToken.START_OBJECT);
            for (int guess = 0; ; guess++) {
                boolean inOrder = guess < names.length ? in.nextFieldName(names[guess]) : in.nextToken() == null;
                if (in.currentToken() == JsonToken.END_OBJECT) {
                    Json.requireEnd(in);
                    return values;
                }
                reading = in.currentName();
                int index = inOrder ? guess : indexOf(reading);
                in.nextToken();
                values[index] = forms[index].read(in, source, offset);
            }
        } catch (IOException e) {
            throw Json.malformed(reading, e);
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
