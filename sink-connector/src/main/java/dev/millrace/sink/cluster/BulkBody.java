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
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The body of a bulk request. Documents are copied in unparsed, and get their origin before the closing brace. */
final class BulkBody extends ByteArrayOutputStream {
    private static final int FRAME_BYTES = 288;

    /** Writes the actions into an array from {@code allocator}, with the field names and the revision of each index. */
    BulkBody(
            List<BulkAction> actions,
            IntFunction<byte[]> allocator,
            BiFunction<String, DocumentShape, FieldNameEscaper> names,
            ToLongFunction<String> revisions) {
        super(0);
        buf = allocator.apply(actions.stream().mapToInt(BulkBody::estimate).sum());
        try (JsonGenerator out = Json.FACTORY.createGenerator(this)) {
            for (BulkAction action : actions) {
                writeAction(action, out);
                RowWrite write = action.write();
                if (action.source() != null) {
                    out.flush();
                    copyOnOneLine(action.source(), action.source().length);
                    write('\n');
                } else if (write != null && write.document() != null) {
                    FieldNameEscaper stored = names.apply(
                            action.address().index(), write.document().shape());
                    writeDocument(
                            write,
                            write.document(),
                            stored,
                            revisions.applyAsLong(action.address().index()),
                            out);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the document of a body that has a single action. */
    byte[] onlyDocument() {
        int start = 0;
        while (buf[start] != '\n') {
            start++;
        }
        return Arrays.copyOfRange(buf, start + 1, count - 1);
    }

    /** Returns the array, of which only the first {@link #size} bytes count. */
    byte[] bytes() {
        return buf;
    }

    private static int estimate(BulkAction action) {
        SinkDocument document = action.document();
        byte[] json = action.source() != null || document == null ? action.source() : document.json();
        return FRAME_BYTES + 2 * action.address().index().length() + (json == null ? 0 : json.length);
    }

    private static void writeAction(BulkAction action, JsonGenerator out) throws IOException {
        out.writeStartObject();
        out.writeObjectFieldStart(action.isDelete() ? "delete" : "index");
        out.writeStringField("_index", action.address().index());
        out.writeStringField("_id", action.address().id());
        writeIfPresent("routing", action.address().routing(), out);
        ExternalVersion version = action.version();
        if (!version.isNone()) {
            out.writeNumberField("version", version.number());
            out.writeStringField(
                    "version_type", version.rule() == ExternalVersion.Rule.LOWER ? "external" : "external_gte");
        }
        if (!action.isDelete()) {
            // A copy, or what a delete leaves of a shared document, has been through its pipelines already.
            RowWrite write = action.write();
            writeIfPresent(
                    "pipeline",
                    write == null || write.document() == null
                            ? "_none"
                            : write.destination().pipeline(),
                    out);
        }
        out.writeEndObject();
        out.writeEndObject();
        out.writeRaw('\n');
    }

    private void writeDocument(
            RowWrite write, SinkDocument document, FieldNameEscaper names, long revision, JsonGenerator out)
            throws IOException {
        out.flush();
        copyUnclosed(document.content(names));
        out.writeRaw("\"" + OriginField.NAME + "\":");
        out.writeStartObject();
        out.writeStringField(OriginField.TABLE, write.destination().table());
        out.writeNumberField(
                OriginField.PARTITION, write.recordRef().partition().partition());
        out.writeNumberField(OriginField.SEQ, document.seq());
        if (write.version().isSeq()) {
            out.writeNumberField(OriginField.HASH, write.hash());
        }
        writeIfPresent(OriginField.ROW, write.row(), out);
        writeIfPresent(OriginField.VIA, write.destination().via(), out);
        if (revision != 0) {
            out.writeNumberField(OriginField.REVISION, revision);
        }
        out.writeFieldName("guard");
        out.writeRawValue(OriginField.GUARD_VALUE);
        out.writeEndObject();
        out.writeRaw("}\n");
    }

    /** Copies a JSON object without its closing brace. */
    private void copyUnclosed(byte[] object) {
        int end = object.length - 1;
        while (Character.isWhitespace(object[end - 1])) {
            end--;
        }
        copyOnOneLine(object, end);
        if (end > 1) {
            write(',');
        }
    }

    /** Valid JSON has line breaks only as blanks. */
    private void copyOnOneLine(byte[] json, int length) {
        int start = count;
        write(json, 0, length);
        for (int i = start; i < count; i++) {
            if (buf[i] == '\n') {
                buf[i] = ' ';
            }
        }
    }

    private static void writeIfPresent(String name, @Nullable String value, JsonGenerator out) throws IOException {
        if (value != null) {
            out.writeStringField(name, value);
        }
    }
}
