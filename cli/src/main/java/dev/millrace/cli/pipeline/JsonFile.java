package dev.millrace.cli.pipeline;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.console.CommandException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a JSON object from a file that a person wrote. No message quotes a value, which may be a secret. */
public final class JsonFile {
    private static final int MAX_BYTES = 4 << 20;
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private static final DefaultPrettyPrinter INDENTED = new DefaultPrettyPrinter(
            Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER));

    private JsonFile() {}

    /** Returns the text of a file with this value, which is anything that Jackson writes. */
    public static String format(Object value) {
        try {
            return JSON.writer(INDENTED).writeValueAsString(value) + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static ObjectNode read(Path file) {
        try (InputStream stream = Files.newInputStream(file)) {
            byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new CommandException(file + " is over 4 MB, which is too large for settings.");
            }
            if (JSON.readTree(bytes) instanceof ObjectNode object) {
                return object;
            }
            throw new CommandException(file + ":1:1: Expected a JSON object, in { and }.");
        } catch (JsonProcessingException broken) {
            JsonLocation at = broken.getLocation();
            String place = at == null ? "" : ":" + at.getLineNr() + ":" + at.getColumnNr();
            throw new CommandException(file + place + ": " + fault(broken));
        } catch (FileSystemException e) {
            throw new CommandException(CommandException.describe(e), e);
        } catch (IOException e) {
            throw new CommandException("Cannot read " + file + ": " + CommandException.describe(e), e);
        }
    }

    private static String fault(JsonProcessingException broken) {
        String said = broken.getOriginalMessage();
        if (broken instanceof JsonEOFException || said.startsWith("Unexpected end-of-input")) {
            return "The file ends early. Close each quote and bracket.";
        } else if (said.startsWith("Duplicate field")) {
            return said + ". Keep one of the two.";
        } else if (said.startsWith("Unrecognized character escape")) {
            return "JSON needs each backslash twice, as in \"shop\\\\..*\".";
        } else if (said.startsWith("Invalid UTF-")) {
            return "This is not UTF-8. Save the file in that encoding.";
        } else if (said.contains("was expecting comma")) {
            return "Expected a comma before this.";
        } else if (said.startsWith("Trailing token")) {
            return "Expected the end of the file, which holds one object.";
        }
        return "This is not JSON. Put names and text in double quotes, each on one line, with a colon between.";
    }
}
