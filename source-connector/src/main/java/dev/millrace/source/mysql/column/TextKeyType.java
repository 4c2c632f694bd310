package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.ValueKind;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Text in a key. A character that would not come back from Unicode as it was (one that is unassigned, or has a twin)
 * is written as one private-use character for each of its bytes.
 */
record TextKeyType(StringStorage form, MySqlCharset charset) implements KeyType {
    private static final int FIRST_ESCAPE = 0x10FE00;

    @Override
    public ValueKind kind() {
        return ValueKind.STRING;
    }

    @Override
    public boolean fits(BinlogType storage) {
        return form.fits(storage);
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        writeText(value, 0, value.length, out);
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        writeText(data, at, length, out);
    }

    private void writeText(byte[] data, int start, int length, ValueWriter out) {
        if (charset.isPlainAscii(data, start, length)) {
            out.writeString(data, start, length);
            return;
        }
        StringBuilder text = new StringBuilder(length);
        int end = start + length;
        for (int at = start; at < end; ) {
            int width = charset.width(data, at, end);
            int character = charset.decode(data, at, width);
            byte[] back = charset.encode(character);
            if (!isEscape(character) && Arrays.equals(back, 0, back.length, data, at, at + width)) {
                text.appendCodePoint(character);
            } else {
                for (int i = at; i < at + width; i++) {
                    text.appendCodePoint(FIRST_ESCAPE | (data[i] & 0xFF));
                }
            }
            at += width;
        }
        out.writeString(text.toString());
    }

    private static boolean isEscape(int character) {
        return (character & ~0xFF) == FIRST_ESCAPE;
    }

    @Override
    public byte[] parse(String rendered) {
        ByteArrayOutputStream value = new ByteArrayOutputStream();
        rendered.codePoints().forEach(character -> {
            byte[] bytes = isEscape(character) ? new byte[] {(byte) character} : charset.encode(character);
            ValueBytes.require(bytes.length > 0, "a character is not in the column's charset");
            value.writeBytes(bytes);
        });
        return value.toByteArray();
    }

    /** A literal in the column's charset takes on its collation, so the index serves. */
    @Override
    public String literal(byte[] value) {
        return "_" + charset.name() + " " + ValueBytes.hexLiteral(value);
    }

    /** A parameter travels as Unicode, from which other charsets' bytes and damaged text do not always come back. */
    @Override
    public @Nullable Object parameter(byte[] value) {
        String text = new String(value, UTF_8);
        return charset instanceof Utf8Charset && Arrays.equals(text.getBytes(UTF_8), value) ? text : null;
    }
}
