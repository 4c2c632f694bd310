package dev.millrace.source.mysql.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.millrace.core.Json;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.TableId;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/**
 * Builds SQL conditions on the columns of a key, in forms that every server answers from an index.
 *
 * @param columns how each column of the key is written, by its name
 * @param parameters receives the values of the question marks; if it is null, values are written as literals
 */
record KeyConditions(
        TableId table,
        RowRenderer key,
        UnaryOperator<String> columns,
        @Nullable List<Object> parameters) {
    KeyConditions(TableId table, RowRenderer key, @Nullable List<Object> parameters) {
        this(table, key, TableId::quote, parameters);
    }

    /** Compares the values of a table's key with other columns, which are given as SQL in the key's order. */
    KeyConditions(CapturedTable table, List<String> others) {
        this(table.id(), table.key(), name -> others.get(table.keyColumns().indexOf(name)), null);
    }

    /** Matches the rows with one of these keys. Values are taken by position, so the keys may be another table's. */
    String anyOf(List<RowKey> keys) {
        List<byte[] @Nullable []> rows =
                keys.stream().map(given -> values(given.json())).toList();
        if (key.size() == 1 && rows.stream().allMatch(values -> values[0] != null)) {
            return rows.stream()
                    .map(values -> sql(0, Objects.requireNonNull(values[0])))
                    .collect(joining(",", operand(0) + " IN (", ")"));
        }
        return rows.stream().map(values -> equalUpTo(key.size(), values)).collect(joining(" OR "));
    }

    /** Matches the rows that the index has after one cursor and no later than another. */
    String between(TableIndex index, @Nullable String after, @Nullable String upTo) {
        StringJoiner all = new StringJoiner(" AND ").setEmptyValue("TRUE");
        if (after != null) {
            all.add("(" + beyond(index, values(after.getBytes(UTF_8)), true) + ")");
        }
        if (upTo != null) {
            byte[] @Nullable [] last = values(upTo.getBytes(UTF_8));
            all.add("(" + beyond(index, last, false) + " OR " + equalUpTo(key.size(), last) + ")");
        }
        return all.toString();
    }

    /** Writes {@code a > 1 OR a = 1 AND b > 2}, since the server scans the whole index for {@code (a, b) > (1, 2)}. */
    private String beyond(TableIndex index, byte[] @Nullable [] values, boolean later) {
        StringJoiner any = new StringJoiner(" OR ");
        for (int i = 0; i < values.length; i++) {
            String equal = i == 0 ? "" : equalUpTo(i, values) + " AND ";
            any.add(equal + beyond(i, values[i], later != index.parts().get(i).descending()));
        }
        return any.toString();
    }

    /** NULL sorts first. */
    private String beyond(int index, byte @Nullable [] value, boolean greater) {
        String column = columns.apply(key.column(index).name());
        if (value == null) {
            return greater ? column + " IS NOT NULL" : "FALSE";
        }
        String condition = key.keyType(index).beyond(column, value, greater, same -> sql(index, same));
        return greater || !key.column(index).nullable() ? condition : "(" + condition + " OR " + column + " IS NULL)";
    }

    private String equalUpTo(int count, byte[] @Nullable [] values) {
        StringJoiner all = new StringJoiner(" AND ");
        for (int i = 0; i < count; i++) {
            byte[] value = values[i];
            all.add(operand(i) + (value == null ? " <=> NULL" : " = " + sql(i, value)));
        }
        return all.toString();
    }

    /** Returns a literal or a question mark. Calls must come in the order of the statement's text. */
    private String sql(int index, byte[] value) {
        Object parameter = parameters == null ? null : key.keyType(index).parameter(value);
        if (parameters == null || parameter == null) {
            return key.keyType(index).literal(value);
        }
        parameters.add(parameter);
        return "?";
    }

    private String operand(int index) {
        return key.keyType(index).operand(columns.apply(key.column(index).name()));
    }

    private byte[] @Nullable [] values(byte[] json) {
        ArrayNode inOrder = Json.MAPPER.createArrayNode();
        try {
            Json.MAPPER.readTree(json).forEach(inOrder::add);
        } catch (IOException e) {
            throw new DataException("A key or cursor of " + table + " is not JSON.");
        }
        return key.parse(inOrder, table);
    }
}
