package dev.millrace.transforms.compat;

import dev.millrace.core.Envelope;
import dev.millrace.core.OldImage;
import dev.millrace.core.Row;
import dev.millrace.core.RowType;
import dev.millrace.core.SchemaCache;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Writes changes as Canal's flat messages. Not thread-safe. */
public final class CanalMessages {
    private static final Schema ROWS = SchemaBuilder.array(byColumn(Schema.OPTIONAL_STRING_SCHEMA))
            .optional()
            .build();
    private static final RowType MESSAGE = new RowType(SchemaBuilder.struct()
            .name("dev.millrace.CanalMessage")
            .field("id", Schema.INT64_SCHEMA)
            .field("database", Schema.OPTIONAL_STRING_SCHEMA)
            .field("table", Schema.OPTIONAL_STRING_SCHEMA)
            .field(
                    "pkNames",
                    SchemaBuilder.array(Schema.STRING_SCHEMA).optional().build())
            .field("isDdl", Schema.BOOLEAN_SCHEMA)
            .field("type", Schema.STRING_SCHEMA)
            .field("es", Schema.INT64_SCHEMA)
            .field("ts", Schema.INT64_SCHEMA)
            .field("gtid", Schema.STRING_SCHEMA)
            .field("sql", Schema.STRING_SCHEMA)
            .field("sqlType", byColumn(Schema.INT32_SCHEMA))
            .field("mysqlType", byColumn(Schema.STRING_SCHEMA))
            .field("data", ROWS)
            .field("old", ROWS)
            .build());

    private static final String UPDATE = "UPDATE";
    /** The type of a record without a row, such as a marker. Canal's consumers pass over DDL that they do not know. */
    private static final String QUERY = "QUERY";

    private final SchemaCache<CanalColumns> columnsBySchema;

    public CanalMessages(ZoneId zone) {
        columnsBySchema = new SchemaCache<>(schema -> new CanalColumns(schema, zone));
    }

    public Row of(ConnectRecord<?> record) {
        Object change = record.value();
        Object source = Envelope.field(change, Envelope.SOURCE);
        Object before = OldImage.of(record);
        Object after = Envelope.field(change, Envelope.AFTER);
        String type = typeOf(Envelope.field(change, Envelope.OP));
        boolean keyHasColumns = record.key() instanceof Struct || record.key() instanceof Map<?, ?>;
        Object key = keyHasColumns && !type.equals(QUERY) ? record.key() : null;
        Object row = after != null ? after : before != null ? before : key;
        CanalColumns columns = row == null ? null : columnsOf(row);
        Map<String, @Nullable String> data =
                row == null ? Map.of() : columnsOf(row).texts(row);
        Map<String, @Nullable String> old = new LinkedHashMap<>();
        if (type.equals(UPDATE) && before != null) {
            old.putAll(columnsOf(before).texts(before));
            old.entrySet().removeAll(data.entrySet());
        }
        return MESSAGE.fromValues(
                number(source, "seq"),
                Envelope.field(source, "db"),
                Envelope.field(source, "table"),
                key == null ? null : columnsOf(key).names(),
                type.equals(QUERY),
                type,
                number(source, Envelope.TS_MS),
                number(change, Envelope.TS_MS),
                Objects.requireNonNullElse(Envelope.field(source, "gtid"), ""),
                "",
                columns == null ? null : columns.sqlTypes(),
                columns == null ? null : columns.mysqlTypes(),
                row == null ? null : List.of(data),
                type.equals(UPDATE) ? List.of(old) : null);
    }

    private CanalColumns columnsOf(Object row) {
        return row instanceof Struct struct ? columnsBySchema.get(struct.schema()) : new CanalColumns((Map<?, ?>) row);
    }

    private static String typeOf(@Nullable Object op) {
        return switch (String.valueOf(op)) {
            case "r", "c" -> "INSERT";
            case "u" -> UPDATE;
            case "d" -> "DELETE";
            default -> QUERY;
        };
    }

    private static long number(@Nullable Object holder, String name) {
        return Envelope.field(holder, name) instanceof Number number ? number.longValue() : 0;
    }

    private static Schema byColumn(Schema value) {
        return SchemaBuilder.map(Schema.STRING_SCHEMA, value).optional().build();
    }
}
