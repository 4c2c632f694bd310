package dev.millrace.transforms;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import dev.millrace.core.JsonCodec;
import dev.millrace.core.JsonCursor;
import java.io.IOException;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/**
 * The positions of the members in a row's JSON object.
 *
 * @param bounds where each label starts, and last where the closing brace is
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record JsonMembers(byte[][] labels, byte[] json, int[] bounds) {
    /** Returns each field's label, which is what precedes its value: a brace or a comma, the name and a colon. */
    static byte[][] labelsOf(Schema row) {
        return row.fields().stream()
                .map(field -> (field.index() == 0 ? "{\"" : ",\"")
                        + new String(new SerializedString(field.name()).asQuotedChars()) + "\":")
                .map(label -> label.getBytes(UTF_8))
                .toArray(byte[][]::new);
    }

    /** Returns null unless the object has exactly these labels, in order, as Millrace writes them. */
    static @Nullable JsonMembers find(byte[][] labels, byte[] json) {
        int[] bounds = new int[labels.length + 1];
        JsonCursor in = new JsonCursor(json);
        try {
            for (int i = 0; i < labels.length; i++) {
                if (!in.take(labels[i]) || in.position() != bounds[i] + labels[i].length) {
                    return null;
                }
                in.skip();
                bounds[i + 1] = in.position();
            }
        } catch (IOException e) {
            return null; // The caller then reads the row, and that error names the field.
        }
        return bounds[labels.length] == json.length - 1 ? new JsonMembers(labels, json, bounds) : null;
    }

    /** Copies adjacent members, without the first one's label. */
    void copy(int index, int count, ByteArrayBuilder out) {
        int start = bounds[index] + labels[index].length;
        out.write(json, start, bounds[index + count] - start);
    }

    @Nullable
    Object read(int index, JsonCodec codec) throws IOException {
        int start = bounds[index] + labels[index].length;
        return codec.readWhole(new JsonCursor(json, start, bounds[index + 1] - start));
    }
}
