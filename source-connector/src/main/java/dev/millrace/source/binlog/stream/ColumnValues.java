package dev.millrace.source.binlog.stream;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.table.CapturedTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.DataException;

/** The values of some columns of a row, by position. */
record ColumnValues(List<JsonNode> values) {
    /** This node stands for a value that a partial image left out. No real key holds an object. */
    static final JsonNode UNKNOWN = Json.MAPPER.createObjectNode();
    /** The bucket of values that may equal any others. */
    static final String ANY = "*";

    private static final Pattern PRINTABLE_ASCII = Pattern.compile("[ -~]*");
    private static final Pattern PUNCTUATION = Pattern.compile("[^a-z0-9]");

    static ColumnValues of(RowKey packed) {
        List<JsonNode> values = new ArrayList<>();
        try (JsonParser in = Json.MAPPER.createParser(packed.json())) {
            // The values are read one by one, since two hidden columns may share a field name.
            in.nextToken();
            while (!in.nextValue().isStructEnd()) {
                values.add(Json.MAPPER.readTree(in));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new ColumnValues(values);
    }

    static ColumnValues nulls(int count) {
        return new ColumnValues(Collections.nCopies(count, Json.MAPPER.nullNode()));
    }

    /** Packs the values into a form that is compact to keep and that a query accepts. */
    RowKey pack() {
        try {
            return new RowKey(Json.MAPPER.writeValueAsBytes(values));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** @throws DataException if no row of the table could have these values for its key */
    RowKey asKeyOf(CapturedTable table) {
        return table.parseKey(Json.MAPPER.createArrayNode().addAll(values));
    }

    ColumnValues pick(List<Integer> positions) {
        return new ColumnValues(positions.stream().map(values::get).toList());
    }

    ColumnValues with(List<Integer> positions, ColumnValues others) {
        List<JsonNode> changed = new ArrayList<>(values);
        for (int i = 0; i < positions.size(); i++) {
            changed.set(positions.get(i), others.values.get(i));
        }
        return new ColumnValues(changed);
    }

    boolean hasNull() {
        return values.stream().anyMatch(JsonNode::isNull);
    }

    boolean isComplete() {
        return !values.contains(UNKNOWN);
    }

    /** Values that any collation may treat as equal share a bucket. Text beyond ASCII may equal anything. */
    String bucket() {
        StringBuilder bucket = new StringBuilder();
        for (JsonNode value : values) {
            if (value.isNumber()) {
                bucket.append(value.decimalValue().stripTrailingZeros());
            } else if (value.isValueNode()
                    && PRINTABLE_ASCII.matcher(value.asText()).matches()) {
                String letters = PUNCTUATION
                        .matcher(value.asText().toLowerCase(Locale.ROOT))
                        .replaceAll("");
                // Latin, Lithuanian and Swedish collations each take some of these letters for one.
                bucket.append(letters.replace('j', 'i')
                        .replace('y', 'i')
                        .replace('v', 'u')
                        .replace('w', 'u'));
            } else {
                return ANY;
            }
            bucket.append(',');
        }
        return bucket.toString();
    }
}
