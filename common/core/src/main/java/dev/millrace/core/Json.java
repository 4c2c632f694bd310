package dev.millrace.core;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.io.IOException;
import org.apache.kafka.connect.errors.DataException;

/** Jackson, set up to keep every digit and to take any value that a database can hold. */
public final class Json {
    public static final JsonFactory FACTORY = factory(StreamReadConstraints.DEFAULT_MAX_DEPTH);

    public static final ObjectMapper MAPPER = JsonMapper.builder(FACTORY)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    /** Reads a text that a person wrote, which must hold nothing after its one value. */
    public static final ObjectReader STRICT = MAPPER.reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private Json() {}

    public static JsonFactory factory(int maxDepth) {
        return new JsonFactoryBuilder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(maxDepth)
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .build())
                .disable(JsonFactory.Feature.CHARSET_DETECTION) // A row is a range of UTF-8 bytes.
                .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
                .enable(StreamReadFeature.USE_FAST_BIG_NUMBER_PARSER)
                .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
                .rootValueSeparator((String) null)
                .build();
    }

    /** Parses a server's reply. What is not JSON, such as a proxy's error page, is a missing node. */
    public static JsonNode treeOrMissing(byte[] bytes, int length) {
        try {
            return MAPPER.readTree(bytes, 0, length);
        } catch (IOException notJson) {
            return MissingNode.getInstance();
        }
    }

    /** Copies a text that must hold exactly one JSON value. The copy is on one line. */
    public static void copy(String text, JsonGenerator out) throws IOException {
        try (JsonParser in = FACTORY.createParser(text)) {
            in.nextToken();
            copy(in, out);
            if (in.nextToken() != null) {
                throw new JsonParseException(in, "more than one value");
            }
        }
    }

    /** Copies the value at the parser's current token, with its numbers as they are written. */
    public static void copy(JsonParser in, JsonGenerator out) throws IOException {
        int depth = 0;
        for (JsonToken token = in.currentToken(); token != null; token = in.nextToken()) {
            if (token.isNumeric()) {
                out.writeNumber(in.getTextCharacters(), in.getTextOffset(), in.getTextLength());
            } else {
                out.copyCurrentEvent(in);
            }
            depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
            if (depth == 0) {
                return;
            }
        }
        throw new JsonParseException(in, "no value");
    }

    /** The exception has no cause, since Jackson's messages quote the input and row values stay out of logs. */
    static DataException malformed(String what, IOException cause) {
        String where = cause instanceof JsonProcessingException known && known.getLocation() != null
                ? " near column " + known.getLocation().getColumnNr()
                : "";
        return new DataException(what + " is not valid JSON of its declared type" + where + ".");
    }
}
