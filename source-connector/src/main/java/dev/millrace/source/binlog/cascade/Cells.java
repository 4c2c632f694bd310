package dev.millrace.source.binlog.cascade;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import dev.millrace.source.emit.Key;
import dev.millrace.source.mysql.table.Table;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.DataException;

/** The values of some columns of a row, by position. */
record Cells(List<JsonNode> values) {
    /** Stands for a value that a partial image left out. No key holds an object. */
    static final JsonNode UNKNOWN = Json.MAPPER.createObjectNode();
    /** The bucket of values that may equal any others. */
    static final String ANY = "*";

    private static final Pattern PRINTABLE_ASCII = Pattern.compile("[ -~]*");
    private static final Pattern PUNCTUATION = Pattern.compile("[^a-z0-9]");

    static Cells of(Key packed) {
        List<JsonNode> values = new ArrayList<>();
        try (JsonParser in = Json.MAPPER.createParser(packed.json())) {
            // Value by value, since two columns that are no part of any record may share a field's name.
            in.nextToken();
            while (!in.nextValue().isStructEnd()) {
                values.add(Json.MAPPER.readTree(in));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Cells(values);
    }

    static Cells nulls(int count) {
        return new Cells(Collections.nCopies(count, Json.MAPPER.nullNode()));
    }

    /** A form that is compact to keep, and that a query takes. */
    Key pack() {
        try {
            return new Key(Json.MAPPER.writeValueAsBytes(values));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** @throws DataException if no row of the table could have these values for its key */
    Key asKeyOf(Table table) {
        return table.parseKey(Json.MAPPER.createArrayNode().addAll(values));
    }

    Cells pick(List<Integer> positions) {
        return new Cells(positions.stream().map(values::get).toList());
    }

    Cells with(List<Integer> positions, Cells others) {
        List<JsonNode> changed = new ArrayList<>(values);
        for (int i = 0; i < positions.size(); i++) {
            changed.set(positions.get(i), others.values.get(i));
        }
        return new Cells(changed);
    }

    boolean hasNull() {
        return values.stream().anyMatch(JsonNode::isNull);
    }

    boolean isComplete() {
        return !values.contains(UNKNOWN);
    }

    /** Values that some collation takes for equal share a bucket. Beyond ASCII, any two may be. */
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
