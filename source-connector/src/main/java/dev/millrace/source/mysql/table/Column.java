package dev.millrace.source.mysql.table;

import dev.millrace.core.ValueKind;
import dev.millrace.source.mysql.column.ColumnDeclaration;
import dev.millrace.source.mysql.column.ColumnType;
import dev.millrace.source.mysql.column.RenderOptions;
import dev.millrace.source.mysql.connection.TableId;
import java.util.Locale;

/**
 * A column that the catalog lists.
 *
 * @param position its place in a row image, from 0
 * @param field its name in a record
 * @param included whether the settings let it into records
 */
record Column(
        int position,
        ColumnDeclaration declaration,
        String collation,
        boolean nullable,
        ColumnType type,
        String field,
        boolean included) {

    /** Normalizes a column's name. Those ignore letter case on every server. */
    static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    String name() {
        return declaration.name();
    }

    String quoted() {
        return TableId.quote(name());
    }

    /** Lists everything that decides how the column's values are stored, sorted and rendered. */
    String signature(RenderOptions rendering) {
        ValueKind kind = ValueKind.of(type.schema());
        return String.join(
                "\0",
                name(),
                declaration.columnType(),
                collation,
                String.valueOf(nullable),
                included ? field : "",
                included ? kind.name() : "",
                included && kind == ValueKind.DATETIME ? String.valueOf(rendering.datetimeZone()) : "");
    }
}
