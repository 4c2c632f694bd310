package dev.millrace.source.select;

import dev.millrace.source.mysql.column.BuiltJsonType;
import dev.millrace.source.mysql.column.ColumnType;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.Column;
import dev.millrace.source.mysql.table.QueryDescriber;
import dev.millrace.source.mysql.table.RootCondition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Works out the columns of a statement's result, with the server's help, and refuses a result that is no document. */
final class SelectResult {
    private static final int LONGEST_NAME = 64;

    private final QueryTree tree;
    private final QueryBlock top;
    private final QueryDescriber describer;
    private final List<String> names;

    SelectResult(QueryTree tree, QueryDescriber describer) throws SQLException {
        this.tree = tree;
        this.describer = describer;
        top = tree.top;
        ServerRefusals.refuseStoredFunctions(tree, describer.connection());
        ServerRefusals.refuseAmbiguities(tree.rewrite.sql, describer.connection());
        nameOutputs();
        SqlSpan order = top.lateClause("ORDER");
        if (!order.isEmpty()) {
            // Documents have no order, and sorting whole rows can overflow the server's buffer.
            tree.rewrite.remove(new SqlSpan(order.sql(), order.from() - 2, order.to()));
        }
        names = describer.names(render(List.of()));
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
            String first = tree.tables.stream()
                    .filter(table -> !table.table().keyColumns().isEmpty())
                    .findFirst()
                    .map(table -> "that of " + table.id + ", "
                            + String.join(" and ", table.table().keyColumns()))
                    .orElse("that of its root table");
            throw new InvalidSelectException(
                    "The result lacks a key: " + (top.grouping().terms.isEmpty() ? first : "its GROUP BY columns")
                            + ". Select that, or name the columns that identify a document in the setting documents.<name>.key.");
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
        if (!described.stream().map(Column::name).toList().equals(names)) {
            throw new InvalidSelectException("Its tables are being altered. Try again.");
        }
        UsedColumns used = new UsedColumns(describer::excludes);
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < outputs.size(); i++) {
            Column column = described.get(i);
            boolean inKey = key.contains(column.name());
            if (inKey && column.type().asKey() == null) {
                throw outputs.get(i)
                        .expression()
                        .refusal(column.name() + " has the type "
                                + column.declaration().dataType()
                                + ", which cannot be in a key. Name other columns in the setting key.");
            }
            if (inKey || !outputs.get(i).isFromStar() || !used.isHidden(outputs.get(i))) {
                used.useOutput(outputs.get(i), true);
                int position = i;
                ResultTypes types = new ResultTypes(
                        part -> describe(part, position), describer::fieldName, "dev.millrace.Object" + i);
                ColumnType type = inKey ? column.type() : types.of(values.get(i), column);
                if (type instanceof BuiltJsonType && outputs.get(i).column() == null) {
                    // MariaDB underestimates the length of JSON, and would cut it in the derived table that we read it
                    // through.
                    values.get(i).wrap("/*M! COALESCE( */\0/*M! , CAST(NULL AS CHAR(65536))) */");
                }
                columns.add(column.shownAs(type));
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
        tree.blocks.forEach(block -> block.selected.stream()
                .filter(item -> item.alias() == null)
                .forEach(item -> name(block, item.expression())));
    }

    private void name(QueryBlock block, SqlSpan expression) {
        if (QueryBlock.isStar(expression) || !expression.unwrapped().nameParts().isEmpty()) {
            return;
        } else if (expression.text().length() <= LONGEST_NAME) {
            block.rewrite.insertAlias(expression, TableId.quote(expression.text()));
        } else if (block.equals(top)) {
            throw expression.refusal("Give this expression a name with AS.");
        }
    }
}
