package dev.millrace.source.select;

import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.ResultRow;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.Column;
import dev.millrace.source.mysql.table.QueryDescriber;
import dev.millrace.source.mysql.table.RootCondition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out the columns of a statement's result, with the server's help, and refuses a result that is no document. */
final class SelectResult {
    private static final int LONGEST_NAME = 64;
    private static final int DUPLICATE_COLUMN = 1060;

    /** The server's errors for a function that is not its own: it is unknown, or the user may not run it. */
    private static final Set<Integer> ABOUT_FUNCTION = Set.of(1305, 1370, 1630);

    private static final String FUNCTIONS = "SELECT ROUTINE_NAME FROM information_schema.ROUTINES"
            + " WHERE ROUTINE_TYPE = 'FUNCTION' AND ROUTINE_SCHEMA = ?";
    private static final Pattern NAME_IN_ERROR =
            Pattern.compile("(?:(?:routine|[Cc]olumn|name) '|FUNCTION )(?:[^' ]*\\.)?([^' ]+)");

    private final QueryTree tree;
    private final QueryBlock top;
    private final QueryDescriber describer;
    private final List<String> names;

    SelectResult(QueryTree tree, QueryDescriber describer) throws SQLException {
        this.tree = tree;
        this.describer = describer;
        top = tree.top;
        refuseStoredFunctions();
        nameOutputs();
        SqlSpan order = top.lateClause("ORDER");
        if (!order.isEmpty()) {
            // Documents have no order, and sorting whole rows can overflow the server's buffer.
            tree.rewrite.remove(new SqlSpan(order.sql(), order.from() - 2, order.to()));
        }
        try {
            names = describer.names(render(List.of()));
        } catch (SQLException e) {
            throw explained(e);
        }
        if (top.grouping().overallAggregate >= 0) {
            throw top.span
                    .sql()
                    .refusal(
                            top.grouping().overallAggregate,
                            "This makes one row of all rows. Add GROUP BY with the documents' key.");
        }
    }

    /** Returns the key's columns as the result spells them. {@code given} is the user's choice, if there is one. */
    List<String> key(List<String> given) {
        List<String> key = given.isEmpty() ? SelectKey.of(top) : given;
        if (key.isEmpty()) {
            throw top.span.refusal("The result lacks the key of its root table, or one of its GROUP BY columns."
                    + " Select that, or name the columns that identify a document in the setting key.");
        }
        return key.stream()
                .map(name -> names.stream()
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new InvalidSelectException("The result has no column " + name
                                + " for the key. It has " + String.join(", ", names) + '.')))
                .distinct()
                .toList();
    }

    /** Types the columns that documents show, and marks the tables' columns that those depend on. */
    List<Column> columns(List<String> key) throws SQLException {
        List<SelectOutput> outputs = names.stream().map(this::output).toList();
        List<SelectedValue> values = outputs.stream().map(SelectedValue::of).toList();
        List<Column> described = describer.columns(
                render(List.of()), position -> values.get(position).stored(), key);
        UsedColumns used = new UsedColumns();
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < outputs.size(); i++) {
            Column column = described.get(i);
            Column stored = values.get(i).stored();
            boolean inKey = key.contains(column.name());
            if (inKey && column.type().asKey() == null) {
                throw outputs.get(i)
                        .expression()
                        .refusal(column.name() + " has the type "
                                + column.declaration().dataType()
                                + ", which cannot be in a key. Name other columns in the setting key.");
            }
            if (inKey || !outputs.get(i).isFromStar() || stored == null || stored.included()) {
                used.useOutput(outputs.get(i), true);
                int position = i;
                ResultTypes types = new ResultTypes(
                        part -> describe(part, position), describer::fieldName, "dev.millrace.Object" + i);
                columns.add(column.shownAs(inKey ? column.type() : types.of(values.get(i), column)));
            }
        }
        return columns;
    }

    CapturedTable table(List<Column> columns, List<String> key) {
        CapturedTable table = describer.table(columns, key);
        String problem = table.problem();
        if (problem != null) {
            throw new InvalidSelectException(problem);
        }
        return table;
    }

    private SelectOutput output(String name) {
        // A star over JSON_TABLE or VALUES gives columns that only the server knows.
        return top.output(name)
                .orElseThrow(() -> top.span.refusal("Name the column " + name + " in the select list, in place of *."));
    }

    private @Nullable Column describe(SelectedValue part, int position) throws SQLException {
        Column stored = part.stored();
        if (stored != null) {
            return stored.asSelected();
        }
        try {
            return describer
                    .columns(render(part.skipped()), unused -> null, List.of())
                    .get(position);
        } catch (SQLException e) {
            if (MySqlErrors.isTransient(e)) {
                throw e;
            }
            return null;
        }
    }

    private String render(List<SqlSpan> skipped) {
        return tree.rewrite.render(new SqlRewrite.Rendering(RootCondition.ALL, skipped));
    }

    /** An expression without an alias is named by its text, which our edits would change. */
    private void nameOutputs() {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (SelectOutput output : top.outputs()) {
            if (!output.isFromStar() && !seen.add(output.name())) {
                throw output.expression()
                        .refusal("The name " + output.name() + " is repeated. Give this one another with AS.");
            }
        }
        for (QueryBlock.Selected item : top.selected) {
            SqlSpan expression = item.expression();
            if (item.alias() == null
                    && !QueryBlock.isStar(expression)
                    && expression.unwrapped().nameParts().isEmpty()) {
                if (expression.text().length() > LONGEST_NAME) {
                    throw expression.refusal("Give this expression a name with AS.");
                }
                tree.rewrite.insertAlias(expression, TableId.quote(expression.text()));
            }
        }
    }

    private void refuseStoredFunctions() throws SQLException {
        Map<String, List<String>> byDatabase = new HashMap<>();
        for (QueryBlock block : tree.blocks) {
            TokenizedSql sql = block.span.sql();
            String database = block.rewrite.shard.fill(block.rewrite.database);
            for (int at : block.span.ownPositions()) {
                if (sql.isName(at) && sql.key(at + 1).equals("(")) {
                    if (!byDatabase.containsKey(database)) {
                        byDatabase.put(
                                database,
                                ResultRow.column(
                                        ResultRow.all(describer.connection(), FUNCTIONS, database), "ROUTINE_NAME"));
                    }
                    if (sql.key(at - 1).equals(".")
                            || byDatabase.get(database).stream().anyMatch(sql.name(at)::equalsIgnoreCase)) {
                        throw sql.refusal(at, aboutStoredFunction(sql.name(at)));
                    }
                }
            }
        }
    }

    private static String aboutStoredFunction(String name) {
        return name
                + " is no built-in function. We cannot see what a stored function reads, so documents would go stale."
                + " Check its spelling, or write its expression in its place.";
    }

    /** Points to the name that the server's error quotes, since the server gives no line for it. */
    private InvalidSelectException explained(SQLException error) throws SQLException {
        if (MySqlErrors.isTransient(error)) {
            throw error;
        }
        String cause = MySqlErrors.message(error);
        Matcher quoted = NAME_IN_ERROR.matcher(cause);
        String name = quoted.find() ? quoted.group(1) : "";
        String message = "The server refuses it: " + cause;
        if (ABOUT_FUNCTION.contains(error.getErrorCode())) {
            message = aboutStoredFunction(name);
        } else if (error.getErrorCode() == DUPLICATE_COLUMN) {
            message = "The name " + name
                    + " is repeated. List the columns in place of *, and give one another name with AS.";
        }
        for (QueryBlock block : tree.blocks) {
            TokenizedSql sql = block.span.sql();
            for (int at : block.span.ownPositions()) {
                boolean isStar =
                        error.getErrorCode() == DUPLICATE_COLUMN && sql.key(at).equals("*");
                if (isStar || (sql.isName(at) && sql.name(at).equalsIgnoreCase(name))) {
                    return sql.refusal(at, message);
                }
            }
        }
        return new InvalidSelectException(message);
    }
}
