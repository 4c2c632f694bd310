package dev.millrace.source.binlog.merge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import dev.millrace.core.PatternList;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Relation;
import java.util.List;
import java.util.UUID;

/**
 * The re-reads that a user asks for in the settings. A request runs once, and the offset then keeps its digest.
 *
 * @param keys a list of keys under each table's name
 * @param digest "" if nothing is asked for
 */
public record RereadRequest(PatternList tables, JsonNode keys, String digest) {
    /** Throws an IllegalArgumentException with the right form if the keys are malformed. */
    public static RereadRequest of(String tableList, String keyText, String id) {
        PatternList tables = PatternList.of(tableList);
        JsonNode keys = parse(keyText.isBlank() ? "{}" : keyText);
        String whole = tables.each() + "\n" + keys + "\n" + id;
        boolean empty = tables.isEmpty() && keys.isEmpty();
        String digest =
                empty ? "" : UUID.nameUUIDFromBytes(whole.getBytes(UTF_8)).toString();
        return new RereadRequest(tables, keys, digest);
    }

    public static boolean names(String written, TableId table) {
        return written.strip().equalsIgnoreCase(table.toString());
    }

    /** A document's name stands for all its shards too. */
    public boolean asksForAllOf(TableId table) {
        return tables.matches(table.toString())
                || tables.matches(table.withoutShard().toString());
    }

    public List<RowKey> keysOf(Relation table) {
        return keys.propertyStream()
                .filter(list -> names(list.getKey(), table.id()))
                .flatMap(list -> list.getValue().valueStream())
                .map(table::parseKey)
                .toList();
    }

    private static JsonNode parse(String text) {
        String wanted = "Give a list of keys under each table's name, as in"
                + " {\"shop.orders\": [7, 8], \"shop.lines\": [{\"order_id\": 7, \"line\": 1}]}.";
        try {
            JsonNode keys = Json.MAPPER
                    .reader()
                    .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .with(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY)
                    .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .readTree(text);
            if (!keys.isObject() || !keys.valueStream().allMatch(JsonNode::isArray)) {
                throw new IllegalArgumentException(wanted);
            }
            return keys;
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("It is not JSON, or names a table twice. " + wanted, e);
        }
    }
}
