package dev.millrace.sink.cluster;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.millrace.core.Json;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkDocument;
import dev.millrace.sink.mapping.DocumentShape;
import dev.millrace.sink.mapping.FieldNameEscaper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The body of a bulk request. Documents are copied in unparsed, and get their origin before the closing brace. */
final class BulkBody extends ByteArrayOutputStream {
    private static final int FRAME_BYTES = 256;

    /**
     * No dynamic mapping accepts this value. So when a write makes the cluster recreate a deleted index, the write fails
     * and leaves no guessed types behind.
     */
    private static final String GUARD_VALUE = "[0,{}]";

    /** Writes the actions into an array from {@code allocator}, with the field names that each index uses. */
    BulkBody(
            List<BulkAction> actions,
            IntFunction<byte[]> allocator,
            BiFunction<String, DocumentShape, FieldNameEscaper> names) {
        super(0);
        buf = allocator.apply(actions.stream().mapToInt(BulkBody::estimate).sum());
        try (JsonGenerator out = Json.FACTORY.createGenerator(this)) {
            for (BulkAction action : actions) {
                writeAction(action, out);
                RowWrite write = action.write();
                if (write != null && write.document() != null) {
                    FieldNameEscaper stored = names.apply(
                            action.address().index(), write.document().shape());
                    writeDocument(write, write.document(), stored, out);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the array, of which only the first {@link #size} bytes count. */
    byte[] bytes() {
        return buf;
    }

    private static int estimate(BulkAction action) {
        SinkDocument document = action.document();
        return FRAME_BYTES + 2 * action.address().index().length() + (document == null ? 0 : document.json().length);
    }

    private static void writeAction(BulkAction action, JsonGenerator out) throws IOException {
        out.writeStartObject();
        out.writeObjectFieldStart(action.document() == null ? "delete" : "index");
        out.writeStringField("_index", action.address().index());
        out.writeStringField("_id", action.address().id());
        writeIfPresent("routing", action.address().routing(), out);
        ExternalVersion version = action.version();
        if (!version.isNone()) {
            out.writeNumberField("version", version.number());
            out.writeStringField(
                    "version_type", version.rule() == ExternalVersion.Rule.LOWER ? "external" : "external_gte");
        }
        if (action.write() != null && action.document() != null) {
            writeIfPresent("pipeline", action.write().destination().pipeline(), out);
        }
        out.writeEndObject();
        out.writeEndObject();
        out.writeRaw('\n');
    }

    private void writeDocument(RowWrite write, SinkDocument document, FieldNameEscaper names, JsonGenerator out)
            throws IOException {
        out.flush();
        copyUnclosed(document.content(names));
        out.writeRaw("\"" + OriginField.NAME + "\":");
        out.writeStartObject();
        out.writeStringField(OriginField.TABLE, write.destination().table());
        out.writeNumberField(
                OriginField.PARTITION, write.recordRef().partition().partition());
        out.writeNumberField(OriginField.SEQ, document.seq());
        writeIfPresent(OriginField.ROW, write.row(), out);
        writeIfPresent(OriginField.VIA, write.destination().via(), out);
        out.writeFieldName("guard");
        out.writeRawValue(GUARD_VALUE);
        out.writeEndObject();
        out.writeRaw("}\n");
    }

    /** Copies a JSON object without its closing brace, and on one line. Valid JSON has line breaks only as blanks. */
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
