package dev.millrace.source.mysql.table;

import static java.util.stream.Collectors.joining;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.RowCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A query that starts at some rows of one table and joins each further table to the one before. The server does the
 * matching, so collations count as they do in SQL. Each result is an image of the last table and a key of the owner.
 *
 * @param start a table whose keys pick the starting rows
 * @param startColumns the columns of the first step that equal those keys
 * @param statement gives the rows of the first step; null if that is a stored table
 * @param owner the place of the owner among the steps
 */
public record JoinQuery(
        CapturedTable start,
        List<String> startColumns,
        @Nullable KeyedStatement statement,
        List<Step> steps,
        int owner) {
    /** One table of the join. Results are sorted by each step's {@code order}, earlier steps first. */
    public record Step(CapturedTable table, RowCondition condition, List<Match> on, List<Sort> order) {}

    /** A column of the step before, and the one of this step that must equal it. */
    public record Match(String earlier, String own) {}

    public record Sort(String column, boolean descending) {}

    static String alias(int step) {
        return "t" + step + '.';
    }

    String sql(String selected, List<RowKey> from) {
        StringBuilder sql = new StringBuilder("SELECT STRAIGHT_JOIN ");
        // Many paths may lead to one row, which matters only if more than its key is selected.
        sql.append(owner == steps.size() - 1 ? "DISTINCT " : "").append(selected);
        List<String> order = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (i == 0) {
                List<String> columns = startColumns.stream().map(TableId::quote).toList();
                String among = new KeyConditions(start, columns).anyOf(from);
                String table = statement == null
                        ? step.table.id().quoted()
                        : statement.rowsOf(from).sql();
                sql.append(" FROM ")
                        .append(rows(step, table, "(" + among + ") AND "))
                        .append(" t0");
            } else {
                sql.append(" JOIN ")
                        .append(rows(step, step.table.id().quoted(), ""))
                        .append(" t" + i + on(i));
            }
            for (Sort sort : step.order) {
                order.add(alias(i) + TableId.quote(sort.column) + (sort.descending ? " DESC" : ""));
            }
        }
        return sql + (order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order));
    }

    /** A derived table lets the user's condition use bare column names. The server merges it into the query. */
    private static String rows(Step step, String table, String before) {
        String columns =
                step.table.schema().columns().stream().map(Column::quoted).collect(joining(", "));
        return "(SELECT " + columns + " FROM " + table + " WHERE " + before + step.condition.sql() + ")";
    }

    private String on(int step) {
        StringJoiner all = new StringJoiner(" AND ", " ON ", "");
        for (Match match : steps.get(step).on) {
            all.add(alias(step) + TableId.quote(match.own) + " = " + alias(step - 1) + TableId.quote(match.earlier));
        }
        return all.toString();
    }
}
