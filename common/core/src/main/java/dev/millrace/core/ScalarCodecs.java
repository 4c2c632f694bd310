package dev.millrace.core;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.data.Schema;

/** The codecs of the kinds that hold no other values. */
final class ScalarCodecs {
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*+)(\\.\\d++)?([eE][+-]?\\d++)?");
    private static final int MAX_PLAIN_SCALE = 100;

    private ScalarCodecs() {}

    static JsonCodec of(Schema schema) {
        return switch (ValueKind.of(schema)) {
            case BOOLEAN -> codec((value, out) -> out.writeBoolean((Boolean) value), JsonCursor::bool);
            case INT8 -> codec(ScalarCodecs::writeInteger, in -> (byte) integer(in, Byte.MAX_VALUE));
            case INT16 -> codec(ScalarCodecs::writeInteger, in -> (short) integer(in, Short.MAX_VALUE));
            case INT32 -> codec(ScalarCodecs::writeInteger, in -> (int) integer(in, Integer.MAX_VALUE));
            case INT64 -> codec(ScalarCodecs::writeInteger, JsonCursor::integer);
            // Floats are read as text, since NaN and the infinities are strings in JSON.
            case FLOAT32 -> codec((value, out) -> out.writeNumber((Float) value), in -> Float.valueOf(text(in)));
            case FLOAT64 -> codec((value, out) -> out.writeNumber((Double) value), in -> Double.valueOf(text(in)));
            case BYTES -> codec(ScalarCodecs::writeBytes, in -> in.decode(JsonParser::getBinaryValue));
            case UINT64, DECIMAL -> codec(ScalarCodecs::writeDigits, ScalarCodecs::text);
            case JSON, GEOMETRY ->
                codec(
                        (value, out) -> Json.copy((String) value, out),
                        in -> new String(in.cut(), StandardCharsets.UTF_8));
            case CONNECT_DECIMAL -> codec(ScalarCodecs::writeDecimal, in -> in.decode(JsonParser::getDecimalValue));
            case CONNECT_DATE ->
                codec(
                        inUtc(DateTimeFormatter.ISO_LOCAL_DATE),
                        in -> Date.from(LocalDate.parse(text(in)).atStartOfDay().toInstant(ZoneOffset.UTC)));
            case CONNECT_TIME ->
                codec(
                        inUtc(DateTimeFormatter.ISO_LOCAL_TIME),
                        in -> Date.from(Instant.EPOCH.plusNanos(
                                LocalTime.parse(text(in)).toNanoOfDay())));
            case CONNECT_TIMESTAMP ->
                codec(inUtc(DateTimeFormatter.ISO_INSTANT), in -> Date.from(Instant.parse(text(in))));
            default -> codec((value, out) -> out.writeString((String) value), ScalarCodecs::text);
        };
    }

    private static void writeInteger(Object value, JsonGenerator out) throws IOException {
        out.writeNumber(((Number) value).longValue());
    }

    private static long integer(JsonCursor in, int highest) throws IOException {
        long value = in.integer();
        in.require(value <= highest && value >= -1L - highest);
        return value;
    }

    /** Writes no exponent, unless that takes more zeros than any column has digits. */
    private static void writeDecimal(Object value, JsonGenerator out) throws IOException {
        BigDecimal number = (BigDecimal) value;
        out.writeNumber(Math.abs((long) number.scale()) > MAX_PLAIN_SCALE ? number.toString() : number.toPlainString());
    }

    private static void writeBytes(Object value, JsonGenerator out) throws IOException {
        out.writeBinary(value instanceof ByteBuffer buffer ? Utils.toArray(buffer) : (byte[]) value);
    }

    /** Another transform may have put other text in place of the digits, and text stays text. */
    private static void writeDigits(Object value, JsonGenerator out) throws IOException {
        String text = (String) value;
        if (NUMBER.matcher(text).matches()) {
            out.writeNumber(text);
        } else {
            out.writeString(text);
        }
    }

    @SuppressWarnings("JavaUtilDate") // Connect's logical types are made of it.
    private static Writer inUtc(DateTimeFormatter format) {
        return (value, out) -> out.writeString(
                format.format(Instant.ofEpochMilli(((Date) value).getTime()).atOffset(ZoneOffset.UTC)));
    }

    private static String text(JsonCursor in) throws IOException {
        return in.peek() == '"' ? in.string() : in.number();
    }

    private static JsonCodec codec(Writer writer, Reader reader) {
        return new JsonCodec() {
            @Override
            void writePresent(Object value, JsonBuffer json) throws IOException {
                writer.write(value, json.out());
            }

            @Override
            Object readPresent(JsonCursor in) throws IOException {
                return reader.read(in);
            }
        };
    }

    private interface Writer {
        void write(Object value, JsonGenerator out) throws IOException;
    }

    private interface Reader {
        Object read(JsonCursor in) throws IOException;
    }
}
