package dev.millrace.core;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The codec of a {@link SourceBlock}. A block that differs from the last one only in seq is not parsed again. */
final class SourceBlockCodec extends JsonCodec {
    private static final byte[] BEFORE_SEQ = ",\"seq\":".getBytes(US_ASCII);
    private static final byte[] AFTER_SEQ = {'}'};

    private volatile @Nullable ParsedBlock recent;

    /** A block's values, and its text up to the digits of seq. */
    @SuppressWarnings("ArrayRecordComponent") // Blocks are never compared.
    private record ParsedBlock(byte[] head, @Nullable Object[] values) {}

    @Override
    void writePresent(Object value, JsonBuffer json) throws IOException {
        SourceBlock.TYPE.writePresent(value, json);
    }

    @Override
    Object readPresent(JsonCursor in) throws IOException {
        int start = in.position();
        @Nullable Object[] values = readIfLikeRecent(in);
        if (values == null) {
            in.backTo(start);
            values = readAndRemember(in);
        }
        return new Row(SourceBlock.TYPE, in.bytes(), start, in.position() - start, values);
    }

    private @Nullable Object @Nullable [] readIfLikeRecent(JsonCursor in) throws IOException {
        ParsedBlock known = recent;
        if (known == null || !in.take(known.head) || !JsonCursor.isDigit(in.peek())) {
            return null;
        }
        long seq = in.integer();
        return in.take(AFTER_SEQ) ? SourceBlock.withSeq(known.values, seq) : null;
    }

    private @Nullable Object[] readAndRemember(JsonCursor in) throws IOException {
        byte[] text = in.bytes();
        int start = in.skip();
        @Nullable Object[] values = SourceBlock.TYPE.readFields(text, start, in.position() - start);
        int digits = in.position() - AFTER_SEQ.length;
        while (JsonCursor.isDigit(text[digits - 1])) {
            digits--;
        }
        int name = digits - BEFORE_SEQ.length;
        if (name > start && Arrays.equals(text, name, digits, BEFORE_SEQ, 0, BEFORE_SEQ.length)) {
            recent = new ParsedBlock(Arrays.copyOfRange(text, start, digits), values.clone());
        }
        return values;
    }
}
