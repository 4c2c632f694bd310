package dev.millrace.source.select;

import dev.millrace.core.ValueKind;
import dev.millrace.source.mysql.column.BuiltJsonType;
import dev.millrace.source.mysql.column.ColumnDeclaration;
import dev.millrace.source.mysql.column.ColumnType;
import dev.millrace.source.mysql.column.ColumnTypes;
import dev.millrace.source.mysql.column.JsonShape;
import dev.millrace.source.mysql.column.UnknownType;
import dev.millrace.source.mysql.table.Column;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
            List<JsonShape> items = new ArrayList<>();
            for (SqlSpan item : span.arguments().items()) {
                items.add(shape(value.part(item)));
            }
            return new JsonShape.ListOf(
                    items.stream().reduce(JsonShape::commonWith).orElse(JsonShape.Unknown.ANY), false);
        } else if (function.equals("JSON_OBJECTAGG")) {
            return new JsonShape.MapOf(shape(value.part(span.arguments().items().get(1))));
        } else if (GIVES_JSON.matcher(function).matches()) {
            return JsonShape.Unknown.ANY;
        }
        List<SelectedValue> choices = new ArrayList<>(value.choices());
        choices.removeIf(choice -> EMPTY.matcher(choice.span().normalized()).matches());
        List<JsonShape> built = new ArrayList<>();
        for (SelectedValue choice : choices) {
            Optional.ofNullable(builtShape(choice)).ifPresent(built::add);
        }
        if (!choices.isEmpty() && built.size() == choices.size()) {
            return built.stream().reduce(JsonShape::commonWith).orElseThrow();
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
        boolean fits = fitForJson(value, column);
        if (!fits) {
            value.wrap("HEX(CONCAT(" + column.type().select("(\0)") + "))");
        }
        return new JsonShape.Scalar(plainType(value, column), !fits);
    }

    /**
     * Has the server write the value into JSON without loss, which MariaDB does not always do by itself. The value stays
     * what it is, since the statement may read that JSON too. Returns false for a type that JSON has no form for.
     */
    private static boolean fitForJson(SelectedValue value, Column column) {
        ColumnDeclaration declared = column.declaration();
        String type = declared.dataType();
        if (type.matches("float|double")) {
            value.wrap("(\0) * 1e0");
        } else if (type.equals("year") || declared.columnType().contains("zerofill")) {
            value.wrap("(\0) + 0");
        } else if (type.matches("(var)?char|.*text|enum|set")
                && !declared.charset().startsWith("utf8")) {
            value.wrap("CONVERT(\0 USING utf8mb4)");
        }
        return type.matches(
                "(tiny|small|medium|big)?int|decimal|float|double|year|(var)?char|.*text|enum|set|date.*|time.*");
    }
}
