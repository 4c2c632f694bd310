package dev.millrace.transforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import java.util.Arrays;
import org.apache.kafka.connect.data.Schema;

/**
 * Finds the values in a row's JSON without reading them. The JSON is valid, since Millrace wrote or parsed it, so
 * this only has to see where each value ends. For one thread.
 */
final class Members {
    private final byte[][] labels;
    private final int[] starts;
    private final int[] ends;
    private byte[] json = {};

    Members(Schema row) {
        labels = labelsOf(row);
        starts = new int[labels.length];
        ends = new int[labels.length];
    }

    /** What stands before each value: the opening brace or a comma, the name and a colon. */
    static byte[][] labelsOf(Schema row) {
        return row.fields().stream()
                .map(field -> (field.index() == 0 ? "{\"" : ",\"")
                        + new String(new SerializedString(field.name()).asQuotedChars()) + "\":")
                .map(label -> label.getBytes(UTF_8))
                .toArray(byte[][]::new);
    }

    /** False unless the object has exactly the schema's fields, in order, as Millrace writes them. */
    boolean find(byte[] object) {
        json = object;
        int at = 0;
        for (int i = 0; i < labels.length; i++) {
            int start = at + labels[i].length;
            if (start > object.length || !Arrays.equals(object, at, start, labels[i], 0, labels[i].length)) {
                return false;
            }
            at = endOfValue(object, start);
            starts[i] = start;
            ends[i] = at;
        }
        return at == object.length - 1;
    }

    void copyValue(int index, ByteArrayBuilder out) {
        out.write(json, starts[index], ends[index] - starts[index]);
    }

    /** Copies name and value, after the given brace or comma. */
    void copyMember(char opening, int index, ByteArrayBuilder out) {
        out.write(opening);
        out.write(labels[index], 1, labels[index].length - 1);
        copyValue(index, out);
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
