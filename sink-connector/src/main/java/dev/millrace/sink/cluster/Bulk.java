package dev.millrace.sink.cluster;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.core.Json;
import dev.millrace.sink.flow.Action;
import dev.millrace.sink.flow.Document;
import dev.millrace.sink.flow.Version;
import dev.millrace.sink.flow.Write;
import dev.millrace.sink.mapping.FieldNames;
import dev.millrace.sink.mapping.OriginField;
import dev.millrace.sink.mapping.Shape;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The body of a bulk request. Documents are copied in unparsed, and get their origin before the closing brace. */
final class Bulk extends ByteArrayOutputStream {
    private static final int FRAME_BYTES = 256;

    Bulk(List<Action> actions) {
        this(actions, byte[]::new, (index, shape) -> shape.names());
    }

    /** Into an array of at least the size that {@code room} is asked for, with the names that each index uses. */
    Bulk(List<Action> actions, IntFunction<byte[]> room, BiFunction<String, Shape, FieldNames> names) {
        super(0);
        buf = room.apply(actions.stream().mapToInt(Bulk::estimate).sum());
        try (JsonGenerator out = Json.FACTORY.createGenerator(this)) {
            for (Action action : actions) {
                writeAction(action, out);
                Write write = action.write();
                if (write != null && write.document() != null) {
                    FieldNames stored = names.apply(
                            action.address().index(), write.document().shape());
                    writeDocument(write, write.document(), stored, out);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The first {@link #size} of them count. */
    byte[] bytes() {
        return buf;
    }

    private static int estimate(Action action) {
        Document document = action.document();
        return FRAME_BYTES + 2 * action.address().index().length() + (document == null ? 0 : document.json().length);
    }

    private static void writeAction(Action action, JsonGenerator out) throws IOException {
        out.writeStartObject();
        out.writeObjectFieldStart(action.document() == null ? "delete" : "index");
        out.writeStringField("_index", action.address().index());
        out.writeStringField("_id", action.address().id());
        writeIfPresent("routing", action.address().routing(), out);
        Version version = action.version();
        if (version.rule() != Version.Rule.ANY) {
            out.writeNumberField("version", version.number());
            out.writeStringField("version_type", version.rule() == Version.Rule.LOWER ? "external" : "external_gte");
        }
        if (action.write() != null && action.document() != null) {
            writeIfPresent("pipeline", action.write().destination().pipeline(), out);
        }
        out.writeEndObject();
        out.writeEndObject();
        out.writeRaw('\n');
    }

    private void writeDocument(Write write, Document document, FieldNames names, JsonGenerator out) throws IOException {
        out.flush();
        copyUnclosed(names.apply(document.json()));
        Document.Join join = document.join();
        if (join != null) {
            out.writeString(join.field());
            out.writeRaw(':');
            out.writeStartObject();
            out.writeStringField("name", join.name());
            writeIfPresent("parent", join.parent(), out);
            out.writeEndObject();
            out.writeRaw(',');
        }
        out.writeRaw("\"" + OriginField.NAME + "\":");
        out.writeStartObject();
        out.writeStringField(OriginField.TABLE, write.destination().table());
        out.writeNumberField(OriginField.PARTITION, write.receipt().partition().partition());
        out.writeNumberField(OriginField.SEQ, document.seq());
        writeIfPresent(OriginField.ROW, write.row(), out);
        writeIfPresent(OriginField.VIA, write.destination().via(), out);
        out.writeFieldName(OriginField.GUARD);
        out.writeRawValue(OriginField.GUARD_VALUE);
        out.writeEndObject();
        out.writeRaw("}\n");
    }

    /** Leaves the object ready for another field. In valid JSON a line break can only be a blank between tokens. */
    private void copyUnclosed(byte[] object) {
        int end = object.length - 1;
        while (Character.isWhitespace(object[end - 1])) {
            end--;
        }
        int start = count;
        write(object, 0, end);
        for (int i = start; i < count; i++) {
            if (buf[i] == '\n') {
                buf[i] = ' ';
            }
        }
        if (end > 1) {
            write(',');
        }
    }

    private static void writeIfPresent(String name, @Nullable String value, JsonGenerator out) throws IOException {
        if (value != null) {
            out.writeStringField(name, value);
        }
    }
}
