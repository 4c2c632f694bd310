package dev.millrace.transforms.compat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.millrace.core.Envelope;
import dev.millrace.core.TopicNaming;
import dev.millrace.core.ValueKind;
import dev.millrace.transforms.value.FieldValues;
import java.sql.Types;
import java.time.ZoneId;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.connect.data.Schema;
import org.jspecify.annotations.Nullable;

/** A row's columns as Canal gives them: each value as text, with the nearest SQL type to its kind. */
final class CanalColumns {

    private record SqlType(String name, int code) {}

    private final Map<String, Function<Object, String>> printers = new LinkedHashMap<>();
    private final Map<String, Integer> sqlTypes = new LinkedHashMap<>();
    private final Map<String, String> mysqlTypes = new LinkedHashMap<>();

    CanalColumns(Schema row, ZoneId zone) {
        TopicNaming.keyColumns(row)
                .forEach(field -> add(field.name(), typeOf(field.schema()), printer(field.schema(), zone)));
    }

    /** Without a schema nothing says what a column is, and all count as text. */
    CanalColumns(Map<?, ?> row) {
        row.keySet().stream()
                .filter(name -> !TopicNaming.KEY_FIELD.equals(name))
                .forEach(name -> add(String.valueOf(name), typeOf(Schema.STRING_SCHEMA), FieldValues::text));
    }

    private void add(String name, SqlType type, Function<Object, String> printer) {
        printers.put(name, printer);
        sqlTypes.put(name, type.code);
        mysqlTypes.put(name, type.name);
    }

    List<String> names() {
        return List.copyOf(printers.keySet());
    }

    Map<String, Integer> sqlTypes() {
        return Collections.unmodifiableMap(sqlTypes);
    }

    Map<String, String> mysqlTypes() {
        return Collections.unmodifiableMap(mysqlTypes);
    }

    Map<String, @Nullable String> texts(Object row) {
        Map<String, @Nullable String> texts = new LinkedHashMap<>();
        printers.forEach((name, printer) -> {
            Object value = Envelope.field(row, name);
            texts.put(name, value == null ? null : printer.apply(value));
        });
        return texts;
    }

    private static Function<Object, String> printer(Schema schema, ZoneId zone) {
        Function<Object, String> text = FieldValues.textOf(schema);
        if (MySqlText.isSet(schema)) {
            return MySqlText::ofSet;
        }
        return switch (ValueKind.of(schema)) {
            case BOOLEAN -> value -> Boolean.TRUE.equals(value) ? "1" : "0";
            case BYTES -> text.andThen(base64 -> new String(Base64.getDecoder().decode(base64), ISO_8859_1));
            case JSON -> String.class::cast;
            case DATETIME -> text.andThen(iso -> MySqlText.ofTime(iso, null));
            case TIMESTAMP, CONNECT_TIMESTAMP -> text.andThen(iso -> MySqlText.ofTime(iso, zone));
            default -> text;
        };
    }

    private static SqlType typeOf(Schema schema) {
        return switch (ValueKind.of(schema)) {
            case BOOLEAN -> new SqlType("bit(1)", Types.BIT);
            case INT8 -> new SqlType("tinyint", Types.TINYINT);
            case INT16 -> new SqlType("smallint", Types.SMALLINT);
            case INT32 -> new SqlType("int", Types.INTEGER);
            case INT64 -> new SqlType("bigint", Types.BIGINT);
            case UINT64 -> new SqlType("bigint unsigned", Types.DECIMAL);
            case FLOAT32 -> new SqlType("float", Types.REAL);
            case FLOAT64 -> new SqlType("double", Types.DOUBLE);
            case DECIMAL, CONNECT_DECIMAL -> new SqlType("decimal", Types.DECIMAL);
            case STRING, KEYWORD -> new SqlType("varchar", Types.VARCHAR);
            case TEXT -> new SqlType("text", Types.CLOB);
            case BYTES -> new SqlType("blob", Types.BLOB);
            case DATE, CONNECT_DATE -> new SqlType("date", Types.DATE);
            case CONNECT_TIME -> new SqlType("time", Types.TIME);
            case DATETIME -> new SqlType("datetime", Types.TIMESTAMP);
            case TIMESTAMP, CONNECT_TIMESTAMP -> new SqlType("timestamp", Types.TIMESTAMP);
            case ARRAY, MAP, STRUCT, JSON, GEOMETRY, GEO_POINT, VECTOR ->
                new SqlType(MySqlText.isSet(schema) ? "varchar" : "json", Types.VARCHAR);
        };
    }
}
