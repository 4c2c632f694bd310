package dev.millrace.source.mysql.table;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.mysql.column.ColumnDeclaration;
import dev.millrace.source.mysql.column.ColumnType;
import dev.millrace.source.mysql.column.JsonWriter;
import dev.millrace.source.mysql.column.KeyType;
import dev.millrace.source.mysql.column.UnknownLabelException;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.TableId;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;

/** Renders some columns as one JSON object, a row or a key, from a binlog image or from selected values. */
final class RowRenderer {
    private final List<Column> columns;
    private final ColumnType[] types;
    private final byte[][] names;
    private final int[] positions;

    private RowRenderer(List<Column> columns, Function<Column, ColumnType> typeOf) {
        this.columns = columns;
        types = columns.stream().map(typeOf).toArray(ColumnType[]::new);
        names = columns.stream().map(column -> JsonWriter.name(column.field())).toArray(byte[][]::new);
        positions = columns.stream().mapToInt(Column::position).toArray();
    }

    static RowRenderer ofRow(List<Column> columns) {
        return new RowRenderer(columns, Column::type);
    }

    static RowRenderer ofKey(List<Column> columns) {
        return new RowRenderer(
                columns, column -> Objects.requireNonNull(column.type().asKey()));
    }

    int size() {
        return types.length;
    }

    Column column(int index) {
        return columns.get(index);
    }

    ColumnType type(int index) {
        return types[index];
    }

    KeyType keyType(int index) {
        return (KeyType) types[index];
    }

    /** Every field is optional: a zero date is null, a marker's key is empty, and Avro can then add any column. */
    SchemaBuilder addTo(SchemaBuilder struct) {
        for (int i = 0; i < types.length; i++) {
            // Fields can clash in a table that is refused for it, and in one that is only read for a join.
            if (struct.field(column(i).field()) == null) {
                struct.field(column(i).field(), types[i].schema().optional().build());
            }
        }
        return struct;
    }

    /** Returns null if the image lacks one of the values. */
    byte @Nullable [] renderStored(BinlogRow image, ValueWriter out) {
        int i = 0;
        try {
            if (!image.hasAll(positions)) {
                return null;
            }
            JsonWriter json = out.start();
            json.open('{');
            for (; i < types.length; i++) {
                json.writeRaw(names[i]);
                if (image.isNull(positions[i])) {
                    json.writeNull();
                } else {
                    image.write(positions[i], types[i], out);
                }
            }
            json.close('}');
            return out.take();
        } catch (UnknownLabelException e) {
            return null;
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException | BufferUnderflowException e) {
            throw unreadable(i, e);
        }
    }

    /** The values are in the order of the fields. */
    byte[] renderSelected(byte[] @Nullable [] values, ValueWriter out) {
        int i = 0;
        try {
            JsonWriter json = out.start();
            json.open('{');
            for (; i < types.length; i++) {
                json.writeRaw(names[i]);
                byte[] value = values[i];
                if (value == null) {
                    json.writeNull();
                } else {
                    types[i].writeSelected(value, out);
                }
            }
            json.close('}');
            return out.take();
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException | BufferUnderflowException e) {
            throw unreadable(i, e);
        }
    }

    /** Parses a key into its values as a SELECT would give them. An object's fields are found by name. */
    byte[] @Nullable [] parse(JsonNode key, TableId table) {
        if ((key.isContainerNode() ? key.size() : 1) != types.length) {
            throw notAKey(table);
        }
        byte[] @Nullable [] values = new byte[types.length][];
        for (int i = 0; i < values.length; i++) {
            JsonNode value = key.isObject() ? key.path(column(i).field()) : key.isArray() ? key.path(i) : key;
            if (!value.isValueNode()) {
                throw notAKey(table);
            }
            try {
                values[i] = value.isNull() ? null : keyType(i).parse(value.asText());
            } catch (IllegalArgumentException e) {
                throw notAKey(table);
            }
        }
        return values;
    }

    private DataException notAKey(TableId table) {
        return new DataException("A key of " + table + " needs one value, as it stands in a record, for each of: "
                + columns.stream()
                        .map(column ->
                                column.field() + " (" + column.declaration().dataType() + ")")
                        .collect(joining(", "))
                + ".");
    }

    /** The exception has no cause, since a parser's message may quote the value. */
    private DataException unreadable(int index, Exception cause) {
        ColumnDeclaration column = column(Math.min(index, types.length - 1)).declaration();
        String why = cause.getClass() == IllegalArgumentException.class ? ": " + cause.getMessage() : "";
        return new DataException("The column " + column.name() + " holds no valid " + column.dataType() + why + ".");
    }
}
