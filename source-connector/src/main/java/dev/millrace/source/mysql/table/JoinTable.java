package dev.millrace.source.mysql.table;

import dev.millrace.core.Origin;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.column.ColumnDeclaration;
import dev.millrace.source.mysql.column.UnknownType;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.kafka.connect.data.SchemaBuilder;

/** What a join needs to know of a table's columns, and the views of it that a join reads. */
public record JoinTable(CapturedTable table) {
    /** A sorted row must fit the server's sort buffer, 256 KB by default. */
    private static final long SORTABLE_OCTETS = 16_384;

    public boolean has(String column) {
        return table.schema().column(column).isPresent();
    }

    /** Whether the settings let this column into records. */
    public boolean includes(String column) {
        return table.schema().column(column).filter(Column::included).isPresent();
    }

    public List<String> includedColumns() {
        return table.schema().included().stream().map(Column::name).toList();
    }

    public SchemaBuilder schemaOf(String column) {
        return column(column).type().schema();
    }

    /** Adjusts any name as the settings adjust the names of columns. */
    public String fieldName(String name) {
        return table.settings().fieldName(name);
    }

    public HiddenColumnGuard guard() {
        return table.settings().guard();
    }

    public boolean canJoinOn(String column) {
        return column(column).type().asKey() != null;
    }

    /** Names a column's family of types. Columns of one family compare exactly, and through their indexes. */
    public String sortOf(String name) {
        Column column = column(name);
        ColumnDeclaration declared = column.declaration();
        return switch (declared.dataType()) {
            case "tinyint", "smallint", "mediumint", "int", "bigint" -> "an integer";
            case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" -> "text in " + column.collation();
            case "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> "varbinary";
            case "decimal" -> "a decimal of scale " + declared.scale();
            default -> declared.columnType();
        };
    }

    /** Returns a view of the table with only these columns in its rows. */
    public CapturedTable showing(Collection<String> columns) {
        return table.view(table.keyColumns(), columns(columns));
    }

    /** Returns a view with this key, whose rows differ when any of the other columns does. Its rows are never sent. */
    public CapturedTable watching(List<String> key, Collection<String> others) {
        List<Column> watched = columns(others);
        return watched.stream().anyMatch(column -> column.type() instanceof UnknownType)
                ? table.keyedBy(key)
                : table.view(key, watched);
    }

    public boolean isTooLongToSort(Collection<String> columns) {
        return columns(columns).stream()
                .map(Column::declaration)
                .anyMatch(column -> column.octets() > SORTABLE_OCTETS || (column.octets() == 0 && column.mayBeLong()));
    }

    /** Describes the topic of joined documents that have this table's key. */
    public TopicSchema feedOf(String name, UnaryOperator<SchemaBuilder> rowFields) {
        Origin own = table.topicSchema().origin();
        return TopicSchema.of(
                new Origin(own.name(), own.db(), name), own.name() + '.' + name, table.key()::addTo, rowFields);
    }

    private Column column(String name) {
        return Objects.requireNonNull(table.schema().column(name).orElse(null), name);
    }

    /** Returns these columns in the table's order, without names that it lacks. */
    private List<Column> columns(Collection<String> names) {
        Set<String> folded = names.stream().map(Column::fold).collect(Collectors.toSet());
        return table.schema().columns().stream()
                .filter(column -> folded.contains(Column.fold(column.name())))
                .toList();
    }
}
