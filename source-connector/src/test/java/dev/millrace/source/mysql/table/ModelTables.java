package dev.millrace.source.mysql.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.TableId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The model's tables and rows as the source sees them. */
public final class ModelTables {
    private static final String KEY_START = "{\"id\":";
    private static final Map<List<?>, CapturedTable> TABLES = new ConcurrentHashMap<>();

    private ModelTables() {}

    public static CapturedTable of(TableId id, int layout) {
        return TABLES.computeIfAbsent(List.of(id, layout), unused -> NumberTables.of(id, "id", "v", "extra" + layout));
    }

    public static RowKey key(int id) {
        return new RowKey((KEY_START + id + "}").getBytes(UTF_8));
    }

    public static RowImage image(int id, int value) {
        return new RowImage(key(id), (KEY_START + id + ",\"v\":" + value + "}").getBytes(UTF_8));
    }

    public static int number(RowKey key) {
        String json = key.toString();
        return Integer.parseInt(json, KEY_START.length(), json.length() - 1, 10);
    }
}
