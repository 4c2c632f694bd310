package dev.millrace.source.mysql.table;

import dev.millrace.core.Origin;
import dev.millrace.core.ValueKind;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.column.ColumnDeclaration;
import dev.millrace.source.mysql.column.UnknownType;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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

    /** Whether values of another table's column, written as literals, find the rows that a join of the two finds. */
    public boolean canLookUp(String column, JoinTable other, String otherColumn) {
        String own = sortOf(column);
        String theirs = other.sortOf(otherColumn);
        // In a comparison of two texts utf8mb4 decides over other character sets, as a column does over a literal.
        boolean ownDecides = own.startsWith("text in utf8mb4") && !theirs.startsWith("text in utf8mb4");
        boolean bothAreText = own.startsWith("text") && theirs.startsWith("text");
        boolean converts = Stream.of(own, theirs).allMatch(sort -> sort.matches("an integer|a decimal.*|text.*"));
        return canJoinOn(column)
                && other.canJoinOn(otherColumn)
                && (own.equals(theirs) || (converts && (ownDecides || !bothAreText)));
    }

    /** Whether the table's key, or a unique index of NOT NULL columns, has only columns that pass the test. */
    public boolean hasUniqueKeyAmong(Predicate<String> columns) {
        return table.schema().uniques().stream()
                .anyMatch(index -> index.columns().stream().map(Column::name).allMatch(columns));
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
        return table.view(columns(columns));
    }

    /** Returns a view whose rows differ when any of these columns does. Its rows are never sent. */
    public CapturedTable watching(Collection<String> names) {
        List<Column> watched = columns(names).stream().map(Column::asWatched).toList();
        boolean isReadable = watched.stream().noneMatch(column -> column.type() instanceof UnknownType);
        return table.view(isReadable ? watched : null);
    }

    /** Returns those of the names that are columns, as the table spells them. */
    public List<String> existing(Collection<String> names) {
        return columns(names).stream().map(Column::name).toList();
    }

    public boolean isTooLongToSort(Collection<String> columns) {
        return columns(columns).stream()
                .map(Column::declaration)
                .anyMatch(column -> column.octets() > SORTABLE_OCTETS || (column.octets() == 0 && column.mayBeLong()));
    }

    /** Describes the topic of documents whose keys are their shard's values followed by this table's key. */
    public TopicSchema topicOf(
            String name, List<String> shardFields, String shard, UnaryOperator<SchemaBuilder> rowFields) {
        Origin own = table.topicSchema().origin();
        UnaryOperator<SchemaBuilder> keyFields = key -> {
            shardFields.forEach(field ->
                    key.field(field, ValueKind.KEYWORD.builder().optional().build()));
            return table.key().addTo(key);
        };
        return TopicSchema.of(
                new Origin(own.name(), own.db(), name, shard), own.name() + '.' + name, keyFields, rowFields);
    }

    public Column column(String name) {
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
