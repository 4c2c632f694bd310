package dev.millrace.source.mysql.table;

import dev.millrace.core.ValueKind;
import dev.millrace.source.mysql.column.BinlogType;
import dev.millrace.source.mysql.sql.DeclaredType;
import dev.millrace.source.mysql.table.TableOutline.Limits;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * The columns that a table has at some point in the binlog. Before a migration that changes no value, they are fewer
 * or narrower than those in the catalog, and the rows of that time can still be read as rows of today.
 */
record LoggedColumns(TableSchema schema, NavigableMap<Column, Limits> limits) {
    private static final Set<ValueKind> INTEGERS = Set.of(ValueKind.INT16, ValueKind.INT32, ValueKind.INT64);

    static LoggedColumns none(TableSchema schema) {
        return new LoggedColumns(schema, new TreeMap<>(Comparator.comparingInt(Column::position)));
    }

    /** Returns the columns as the catalog has them. */
    static LoggedColumns all(TableSchema schema) {
        LoggedColumns all = none(schema);
        schema.columns().forEach(column -> all.limits.put(column, all.inCatalog(column)));
        return all;
    }

    static DeclaredType typeOf(Column column) {
        return DeclaredType.of(column.declaration().columnType());
    }

    Limits inCatalog(Column column) {
        return new Limits(typeOf(column).size(), column.nullable(), column.position() == schema.autoIncrement());
    }

    List<Column> columns() {
        return List.copyOf(limits.keySet());
    }

    boolean fits(Column column, BinlogType storage) {
        Limits logged = limits.get(column);
        boolean isNarrower = logged != null && logged.size() < typeOf(column).size();
        return isNarrower ? column.type().fitsNarrower(storage) : column.type().fits(storage);
    }

    TableOutline outline(CapturedTable table) {
        ColumnSettings settings = table.settings();
        StringJoiner all = table.signatureWithoutColumns(table.topicSchema().isShared() ? "shared" : "");
        limits.forEach((column, limit) -> {
            DeclaredType type = typeOf(column);
            ValueKind kind = ValueKind.of(column.type().schema());
            boolean showsInKey = settings.keysCarryTypes() && table.keyColumns().contains(column.name());
            String values = String.join("\0", type.labelsUpTo(limit.size()));
            ValueKind rendered = INTEGERS.contains(kind) && !showsInKey ? ValueKind.INT64 : kind;
            all.add(column.signature(type.family() + '\0' + values, "", rendered, settings.rendering()));
        });
        long hash = settings.withTransforms(Fingerprint.of(all.toString()), table.topicSchema());
        return new TableOutline(hash, List.copyOf(limits.values()));
    }
}
