package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.column.RenderOptions;
import dev.millrace.source.mysql.connection.TableId;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;

/**
 * What the catalog says of a table.
 *
 * @param uniques its unique indexes over NOT NULL columns, with the one that the server takes for the key first
 * @param hidden the columns that the binlog has after the listed ones
 * @param rowEnd the position of the column that says when a row of a system-versioned table ended; otherwise -1
 * @param mayHaveRowId whether the binlog may have a last BIGINT column of which the catalog says nothing
 * @param autoIncrement the position of the AUTO_INCREMENT column, or -1
 */
record TableSchema(
        TableId id,
        List<Column> columns,
        List<TableIndex> uniques,
        int hidden,
        int rowEnd,
        boolean mayHaveRowId,
        int autoIncrement) {
    /** A schema without any column that only the binlog has. */
    TableSchema(TableId id, List<Column> columns, List<TableIndex> uniques) {
        this(id, columns, uniques, 0, -1, false, -1);
    }

    Optional<Column> column(String name) {
        return columns.stream()
                .filter(column -> Column.fold(column.name()).equals(Column.fold(name)))
                .findFirst();
    }

    /** Lists everything in the schema but the table's name. */
    String signature(RenderOptions rendering) {
        StringJoiner all = new StringJoiner("\0\0").add(hidden + " " + rowEnd);
        columns.forEach(column -> all.add(column.signature(rendering)));
        uniques.forEach(index -> all.add(index.order() + ' ' + index.isPrimary() + ' ' + index.sorted()));
        return all.toString();
    }

    /** Returns the fields of the table's records, even if it has no key and so cannot be sent yet. */
    Schema rowSchema() {
        return RowRenderer.ofRow(included()).addTo(SchemaBuilder.struct()).build();
    }

    List<Column> included() {
        return columns.stream().filter(Column::included).toList();
    }
}
