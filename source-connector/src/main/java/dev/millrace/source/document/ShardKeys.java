package dev.millrace.source.document;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.core.Json;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.table.RowImage;
import dev.millrace.source.select.Shard;
import java.util.Arrays;
import java.util.List;

/** Puts a shard's values in front of the keys of its rows, and takes them off again. Without a shard it changes nothing. */
final class ShardKeys {
    private final Shard shard;
    private final ObjectNode fields = Json.MAPPER.createObjectNode();

    /** The beginning of each key, such as <code>{"tenant":"7",</code>. */
    private final byte[] start;

    ShardKeys(Shard shard) {
        this.shard = shard;
        shard.values().forEach(fields::put);
        start = fields.toString()
                .replaceFirst("}$", fields.isEmpty() ? "" : ",")
                .getBytes(UTF_8);
    }

    RowKey added(RowKey key) {
        if (fields.isEmpty()) {
            return key;
        }
        byte[] whole = Arrays.copyOf(start, start.length + key.json().length - 1);
        System.arraycopy(key.json(), 1, whole, start.length, key.json().length - 1);
        return new RowKey(whole);
    }

    List<RowImage> added(List<RowImage> rows) {
        return fields.isEmpty()
                ? rows
                : rows.stream()
                        .map(row -> new RowImage(added(requireNonNull(row.key())), row.json()))
                        .toList();
    }

    RowKey removed(RowKey key) {
        byte[] own = Arrays.copyOfRange(key.json(), start.length - 1, key.json().length);
        own[0] = '{';
        return new RowKey(own);
    }

    /** Takes the shard's fields out of a key that a user has given as an object. An array must not have them. */
    JsonNode removed(JsonNode given) {
        return given instanceof ObjectNode object
                ? object.deepCopy().without(shard.values().keySet())
                : given;
    }
}
