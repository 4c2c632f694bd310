package dev.millrace.transforms;

import dev.millrace.core.Envelope;
import dev.millrace.core.ParsedSettings;
import dev.millrace.core.Row;
import dev.millrace.core.RowType;
import dev.millrace.core.SchemaCache;
import dev.millrace.core.SettingParsers;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.connect.connector.ConnectRecord;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Turns a change into Canal's flat message. */
public final class ToCanal<R extends ConnectRecord<R>> extends RowTransform<R> {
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
    /** For a record without a row, such as a marker. Canal's consumers pass over DDL that they do not know. */
    private static final String QUERY = "QUERY";

    @Override
    void define(TransformSettings settings) {
        settings.timezone("The zone that `TIMESTAMP` columns are written in. Canal uses that of its JVM.");
    }

    @Override
    Action<R> action(ParsedSettings config) {
        ZoneId zone = config.parse(TransformSettings.TIMEZONE, SettingParsers::zone);
        SchemaCache<CanalColumns> bySchema = new SchemaCache<>(schema -> new CanalColumns(schema, zone));
        Function<Object, CanalColumns> columns =
                row -> row instanceof Struct struct ? bySchema.get(struct.schema()) : new CanalColumns((Map<?, ?>) row);
        return record -> Envelope.is(record.value()) ? withValueAndStamp(record, message(record, columns)) : record;
    }

    private static Row message(ConnectRecord<?> record, Function<Object, CanalColumns> columnsOf) {
        Object change = record.value();
        Object source = Envelope.field(change, Envelope.SOURCE);
        Object before = Envelope.field(change, Envelope.BEFORE);
        Object after = Envelope.field(change, Envelope.AFTER);
        String type = typeOf(Envelope.field(change, Envelope.OP));
        boolean keyHasColumns = record.key() instanceof Struct || record.key() instanceof Map<?, ?>;
        Object key = keyHasColumns && !type.equals(QUERY) ? record.key() : null;
        Object row = after != null ? after : before != null ? before : key;
        CanalColumns columns = row == null ? null : columnsOf.apply(row);
        Map<String, @Nullable String> data =
                row == null ? Map.of() : columnsOf.apply(row).texts(row);
        Map<String, @Nullable String> old = new LinkedHashMap<>();
        if (type.equals(UPDATE) && before != null) {
            old.putAll(columnsOf.apply(before).texts(before));
            old.entrySet().removeAll(data.entrySet());
        }
        return MESSAGE.fromValues(
                number(source, "seq"),
                Envelope.field(source, "db"),
                Envelope.field(source, "table"),
                key == null ? null : columnsOf.apply(key).names(),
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
