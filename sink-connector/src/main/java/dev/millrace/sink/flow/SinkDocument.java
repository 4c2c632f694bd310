package dev.millrace.sink.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.sink.mapping.DocumentShape;
import dev.millrace.sink.mapping.FieldNameEscaper;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object, and the fields that an index needs for it.
 *
 * @param seq the record's seq, by which a sweep tells old documents from new ones
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record SinkDocument(
        byte[] json,
        DocumentShape shape,
        long seq,
        @Nullable Join join) {
    /** The value of a {@code join} field. */
    public record Join(String field, String name, @Nullable String parent) {}

    /** The document with the field names of its index and with its join field, but without {@code _origin}. */
    public byte[] content(FieldNameEscaper names) {
        byte[] row = names.apply(json);
        if (join == null) {
            return row;
        }
        ObjectNode field = Json.MAPPER.createObjectNode();
        ObjectNode relation = field.putObject(join.field).put("name", join.name);
        if (join.parent != null) {
            relation.put("parent", join.parent);
        }
        // The two objects are joined as text, since parsing the row would change how its numbers are written.
        String columns = new String(row, 0, row.length - 1, UTF_8).stripTrailing();
        return (columns + (columns.length() > 1 ? "," : "") + field.toString().substring(1)).getBytes(UTF_8);
    }
}
