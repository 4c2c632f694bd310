package dev.millrace.source.select;

import dev.millrace.core.ValueKind;
import dev.millrace.source.mysql.column.BuiltJsonType;
import dev.millrace.source.mysql.column.ColumnType;
import dev.millrace.source.mysql.column.ColumnTypes;
import dev.millrace.source.mysql.column.JsonShape;
import dev.millrace.source.mysql.column.UnknownType;
import dev.millrace.source.mysql.table.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds for one column what a result's description does not tell: that a number is a truth value, that text is JSON,
 * and which fields a JSON object has.
 */
final class ResultTypes {
    private static final Pattern GIVES_JSON =
            Pattern.compile("ST_ASGEOJSON|JSON_(ARRAY(AGG|_APPEND|_INSERT)?|OBJECT(AGG)?"
                    + "|COMPACT|EXTRACT|INSERT|KEYS|MERGE(_PATCH|_PRESERVE)?|QUERY|REMOVE|REPLACE|SEARCH|SET)");

    /** An empty list or object, which goes with any other choice of a COALESCE or an IF. */
    private static final Pattern EMPTY =
            Pattern.compile("JSON_(ARRAY|OBJECT) \\( \\)|(CAST \\( )?(_\\w+ )?['\"](\\[]|\\{})['\"]( AS JSON \\))?");

    /** The types that every server writes into JSON without loss. */
    private static final Pattern FITS_JSON = Pattern.compile(
            "(tiny|small|medium|big)?int|decimal|(var)?char|.*text|enum|set|date|datetime|timestamp|time");

    private final Describer describer;
    private final UnaryOperator<String> fieldNames;
    private final String schemaName;
    private int objects;

    interface Describer {
        /** Has the server describe a part of the column in its place. Returns null if the server refuses that. */
        @Nullable
        Column describe(SelectedValue part) throws SQLException;
    }

    /** The names of the objects' schemas begin with {@code schemaName}. */
    ResultTypes(Describer describer, UnaryOperator<String> fieldNames, String schemaName) {
        this.describer = describer;
        this.fieldNames = fieldNames;
        this.schemaName = schemaName;
    }

    ColumnType of(SelectedValue value, Column described) throws SQLException {
        JsonShape shape = builtShape(value);
        if (shape != null) {
            return new BuiltJsonType(shape);
        }
        return value.isTruthValue() ? ColumnTypes.truthValue() : plainType(value, described);
    }

    private static ColumnType plainType(SelectedValue value, Column described) {
        return value.stored() == null && described.type().kind() == ValueKind.TEXT
                ? ColumnTypes.computedText()
                : described.type();
    }

    /** Returns null unless the value is JSON that the statement makes. */
    private @Nullable JsonShape builtShape(SelectedValue value) throws SQLException {
        SqlSpan span = value.span();
        String function = span.function();
        if (function.equals("JSON_OBJECT")) {
            return object(value);
        } else if (function.equals("JSON_ARRAYAGG")) {
            SqlSpan arguments = span.arguments();
            SqlSpan item = arguments.startingAt(
                    arguments.find(at -> !span.sql().key(at).matches("ALL|DISTINCT")));
            item = item.endingAt(item.find(span.sql()::isLateClause));
            return new JsonShape.ListOf(shape(value.part(item)), !AggregateOrder.isGiven(value.block(), span));
        } else if (function.equals("JSON_ARRAY")) {
            return list(value);
        } else if (GIVES_JSON.matcher(function).matches()) {
            return JsonShape.Unknown.ANY;
        }
        List<SelectedValue> choices = new ArrayList<>(value.choices());
        choices.removeIf(choice -> EMPTY.matcher(choice.span().normalized()).matches());
        if (choices.size() == 1) {
            return builtShape(choices.get(0));
        }
        // The server's own type says that this is JSON, except on MariaDB.
        return !choices.isEmpty() && choices.stream().allMatch(ResultTypes::isJson) ? JsonShape.Unknown.ANY : null;
    }

    private static boolean isJson(SelectedValue value) {
        Column stored = value.stored();
        return stored != null
                ? stored.type().kind() == ValueKind.JSON
                : GIVES_JSON.matcher(value.span().function()).matches();
    }

    private JsonShape object(SelectedValue value) throws SQLException {
        List<SqlSpan> arguments = value.span().arguments().items();
        List<String> names = new ArrayList<>();
        for (int i = 0; i < arguments.size(); i += 2) {
            SqlSpan name = arguments.get(i);
            if (!name.isString() || name.text().contains("\\") || name.text().contains("${")) {
                return JsonShape.Unknown.ANY;
            }
            names.add(name.sql().name(name.to() - 1));
        }
        if (names.isEmpty() || names.stream().map(fieldNames).distinct().count() < names.size()) {
            return JsonShape.Unknown.ANY;
        }
        List<JsonShape.Member> members = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            members.add(new JsonShape.Member(
                    names.get(i), fieldNames.apply(names.get(i)), shape(value.part(arguments.get(2 * i + 1)))));
        }
        return new JsonShape.ObjectOf(schemaName + '_' + objects++, members);
    }

    /** A list has a type if its items are plain values of one kind, as the inputs of a completion are. */
    private JsonShape list(SelectedValue value) throws SQLException {
        List<Column> items = new ArrayList<>();
        for (SqlSpan argument : value.span().arguments().items()) {
            SelectedValue item = value.part(argument);
            Column column = isJson(item) || item.isTruthValue() ? null : describer.describe(item);
            if (column == null) {
                return JsonShape.Unknown.ANY;
            }
            items.add(column);
        }
        return JsonShape.Scalar.commonTo(items.stream().map(Column::type).toList())
                .<JsonShape>map(item -> new JsonShape.ListOf(item, false))
                .orElse(JsonShape.Unknown.ANY);
    }

    private JsonShape shape(SelectedValue value) throws SQLException {
        JsonShape built = builtShape(value);
        if (built != null) {
            return built;
        } else if (value.isTruthValue()) {
            return new JsonShape.Scalar(ColumnTypes.truthValue(), false);
        }
        Column column = describer.describe(value);
        if (column == null || column.type().kind() == ValueKind.JSON || column.type() instanceof UnknownType) {
            return JsonShape.Unknown.ANY;
        }
        boolean fits = FITS_JSON.matcher(column.declaration().dataType()).matches()
                && !column.declaration().columnType().contains("zerofill");
        if (!fits) {
            value.wrap("HEX(CONCAT(" + column.type().select("(\0)") + "))");
        }
        return new JsonShape.Scalar(plainType(value, column), !fits);
    }
}
