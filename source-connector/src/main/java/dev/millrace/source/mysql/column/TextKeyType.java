package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.ValueKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Text in a key. A character that would not come back from Unicode as it was (one that is unassigned, or has a twin)
 * is written as one private-use character for each of its bytes.
 */
record TextKeyType(StringStorage form, MySqlCharset encoding) implements KeyType {
    private static final int FIRST_ESCAPE = 0x10FE00;

    @Override
    public SchemaBuilder schema() {
        return ValueKind.STRING.builder();
    }

    @Override
    public boolean fits(BinlogType storage) {
        return form.fits(storage);
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) throws IOException {
        if (storage.isCompressed()) {
            writeSelected(form.inflate(data, at, length), out);
        } else {
            write(data, at, length, out);
        }
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) throws IOException {
        write(value, 0, value.length, out);
    }

    private void write(byte[] data, int start, int length, ValueWriter out) throws IOException {
        if (encoding.isPlainAscii(data, start, length)) {
            out.json().writeString(data, start, length);
            return;
        }
        StringBuilder text = new StringBuilder(length);
        int end = start + length;
        for (int at = start; at < end; ) {
            int width = encoding.width(data, at, end);
            int character = encoding.decode(data, at, width);
            byte[] back = encoding.encode(character);
            if (!isEscape(character) && Arrays.equals(back, 0, back.length, data, at, at + width)) {
                text.appendCodePoint(character);
            } else {
                for (int i = at; i < at + width; i++) {
                    text.appendCodePoint(FIRST_ESCAPE | (data[i] & 0xFF));
                }
            }
            at += width;
        }
        out.json().writeString(text.toString());
    }

    private static boolean isEscape(int character) {
        return (character & ~0xFF) == FIRST_ESCAPE;
    }

    @Override
    public byte[] parse(JsonNode rendered) {
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        rendered.asText().codePoints().forEach(character -> {
            byte[] bytes = isEscape(character) ? new byte[] {(byte) character} : encoding.encode(character);
            ValueBytes.require(bytes.length > 0, "a character is not in the column's charset");
            value.writeBytes(bytes);
        });
        return value.toByteArray();
    }

    /** A literal in the column's charset takes on its collation, so the index serves. */
    @Override
    public String literal(byte[] value) {
        return "_" + encoding.name() + " " + ValueBytes.hexLiteral(value);
    }

    /** A parameter travels as Unicode, from which other charsets' bytes and damaged text do not always come back. */
    @Override
    public @Nullable Object parameter(byte[] value) {
        String text = new String(value, UTF_8);
        return encoding instanceof Utf8Charset && Arrays.equals(text.getBytes(UTF_8), value) ? text : null;
    }
}
