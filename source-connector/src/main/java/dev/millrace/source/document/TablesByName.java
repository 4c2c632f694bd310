package dev.millrace.source.document;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The current tables, to be found by names that people have typed in any letter case. */
public final class TablesByName {
    private final Map<TableId, Map<TableId, CapturedTable>> tables = new TreeMap<>(TableId.ANY_CASE);

    public TablesByName(Collection<CapturedTable> given) {
        given.forEach(this::put);
    }

    void put(CapturedTable table) {
        tables.computeIfAbsent(table.id(), unused -> new HashMap<>()).put(table.id(), table);
    }

    void remove(TableId table) {
        tables.computeIfPresent(
                table, (unused, alike) -> alike.remove(table) != null && alike.isEmpty() ? null : alike);
    }

    /** Where two names differ only in letter case, the name must be exact. */
    @Nullable
    CapturedTable find(TableId written) {
        Map<TableId, CapturedTable> alike = tables.getOrDefault(written, Map.of());
        return alike.size() == 1 ? alike.values().iterator().next() : alike.get(written);
    }
}
