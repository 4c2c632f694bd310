package dev.millrace.source.mysql.table;

import dev.millrace.core.ValueKind;
import dev.millrace.source.mysql.column.ColumnDeclaration;
import dev.millrace.source.mysql.column.ColumnType;
import dev.millrace.source.mysql.column.ColumnTypes;
import dev.millrace.source.mysql.column.RenderOptions;
import dev.millrace.source.mysql.connection.TableId;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;

/**
 * A column that the catalog lists.
 *
 * @param position its place in a row image, from 0
 * @param field its name in a record
 * @param included whether the settings let it into records
 */
public record Column(
        int position,
        ColumnDeclaration declaration,
        String collation,
        boolean nullable,
        ColumnType type,
        String field,
        boolean included) {
    /** Normalizes a column's name. Those ignore letter case on every server. */
    public static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    public String name() {
        return declaration.name();
    }

    /** Returns the column as one that records show, with this type. */
    public Column shownAs(ColumnType shown) {
        return new Column(position, declaration, collation, nullable, shown, field, true);
    }

    /** Returns the column as a query's result has it, where an ENUM or a SET is its text. */
    public Column asSelected() {
        return hasLabels()
                ? shownAs(ColumnTypes.labelsAsText(declaration.dataType().equals("set")))
                : this;
    }

    /** Returns the column under its own name, in a form that renders no two values alike, as it does zero dates. */
    Column asWatched() {
        boolean isText = type.kind() == ValueKind.STRING || type.kind() == ValueKind.TEXT;
        ColumnType exact = isText ? type : Objects.requireNonNullElse(type.asKey(), type);
        return new Column(position, declaration, collation, nullable, exact, name(), included);
    }

    Column withField(String other) {
        return new Column(position, declaration, collation, nullable, type, other, included);
    }

    boolean hasLabels() {
        return Set.of("enum", "set").contains(declaration.dataType());
    }

    String quoted() {
        return TableId.quote(name());
    }

    /** Lists everything that decides how the column's values are stored, sorted and rendered. */
    String signature(RenderOptions rendering) {
        String declared = declaration.columnType() + type.lookAlikeLabels();
        return signature(declared, String.valueOf(nullable), ValueKind.of(type.schema()), rendering);
    }

    String signature(String columnType, String nulls, ValueKind kind, RenderOptions rendering) {
        return String.join(
                "\0",
                name(),
                columnType,
                collation,
                nulls,
                included ? field : "",
                included ? kind.name() : "",
                included && kind == ValueKind.DATETIME ? String.valueOf(rendering.datetimeZone()) : "");
    }
}
