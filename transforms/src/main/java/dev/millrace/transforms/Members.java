package dev.millrace.transforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import java.util.Arrays;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Finds the values in a row's JSON without reading them. The JSON is valid, since Millrace wrote or parsed it, so
 * this only has to see where each value ends.
 */
final class Members {
    private final byte[][] labels;
    private final byte[] json;
    /** Where each label starts, and last where the closing brace is. */
    private final int[] bounds;

    private Members(byte[][] labels, byte[] json, int[] bounds) {
        this.labels = labels;
        this.json = json;
        this.bounds = bounds;
    }

    /** What stands before each value: the opening brace or a comma, the name and a colon. */
    static byte[][] labelsOf(Schema row) {
        return row.fields().stream()
                .map(field -> (field.index() == 0 ? "{\"" : ",\"")
                        + new String(new SerializedString(field.name()).asQuotedChars()) + "\":")
                .map(label -> label.getBytes(UTF_8))
                .toArray(byte[][]::new);
    }

    /** Null unless the object has exactly these labels, in order, as Millrace writes them. */
    static @Nullable Members find(byte[][] labels, byte[] json) {
        int[] bounds = new int[labels.length + 1];
        for (int i = 0; i < labels.length; i++) {
            int start = bounds[i] + labels[i].length;
            if (start > json.length || !Arrays.equals(json, bounds[i], start, labels[i], 0, labels[i].length)) {
                return null;
            }
            bounds[i + 1] = endOfValue(json, start);
        }
        return bounds[labels.length] == json.length - 1 ? new Members(labels, json, bounds) : null;
    }

    void copyValue(int index, ByteArrayBuilder out) {
        int start = bounds[index] + labels[index].length;
        out.write(json, start, bounds[index + 1] - start);
    }

    /** Copies name and value, after the given brace or comma. */
    void copyMember(char opening, int index, ByteArrayBuilder out) {
        out.write(opening);
        out.write(json, bounds[index] + 1, bounds[index + 1] - bounds[index] - 1);
    }

    private static int endOfValue(byte[] json, int start) {
        int depth = 0;
        for (int at = start; at < json.length; at++) {
            byte next = json[at];
            if (next == '"') {
                at = closingQuote(json, at + 1);
            } else if (next == '{' || next == '[') {
                depth++;
            } else if (depth == 0 && (next == ',' || next == '}')) {
                return at;
            } else if (next == '}' || next == ']') {
                depth--;
            }
        }
        return json.length;
    }

    private static int closingQuote(byte[] json, int start) {
        int at = start;
        while (at < json.length && json[at] != '"') {
            at += json[at] == '\\' ? 2 : 1;
        }
        return at;
    }
}
