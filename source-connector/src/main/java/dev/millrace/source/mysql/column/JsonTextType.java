package dev.millrace.source.mysql.column;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.millrace.core.Json;
import dev.millrace.core.ValueKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

/**
 * MariaDB's JSON, which is text with a check. Of an object's repeated names the last counts, as in MySQL, since
 * Elasticsearch refuses repeats. Text that is not JSON, because the check is lax or was off, becomes a string.
 */
record JsonTextType(TextType text) implements ColumnType {
    @Override
    public ValueKind kind() {
        return ValueKind.JSON;
    }

    @Override
    public boolean fits(BinlogType storage) {
        return text.fits(storage);
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) throws IOException {
        write(text.charset().text(data, at, length), out);
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) throws IOException {
        write(Utf8Charset.MB4.text(value, 0, value.length), out);
    }

    private static void write(String value, ValueWriter out) throws IOException {
        try {
            out.writeRaw(compact(value));
        } catch (JsonProcessingException repeatsOrInvalid) {
            try {
                out.writeRaw(compact(withoutRepeats(value)));
            } catch (JsonProcessingException | NumberFormatException invalid) {
                out.writeString(value);
            }
        }
    }

    private static byte[] compact(String value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(value.length());
        try (JsonParser in = Json.FACTORY.createParser(value);
                JsonGenerator copy = Json.FACTORY.createGenerator(bytes)) {
            in.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION).nextToken();
            Json.copy(in, copy);
            if (in.nextToken() != null) {
                throw new JsonParseException(in, "more than one value");
            }
        }
        return bytes.toByteArray();
    }

    private static String withoutRepeats(String value) throws IOException {
        return Json.STRICT
                .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .readTree(value)
                .toString();
    }

    @Override
    public KeyType asKey() {
        return text.asKey();
    }
}
