package dev.millrace.source.mysql.table;

import static java.util.stream.Collectors.joining;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.RowCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * A query that starts at some rows of one table and joins each further table to the one before. The server does the
 * matching, so collations count as they do in SQL. Each result is an image of the last table and a key of the owner.
 *
 * @param start the first table, keyed by the columns that the starting rows are given in
 * @param owner the place of that table among the steps
 */
public record JoinQuery(CapturedTable start, List<Step> steps, int owner) {

    /** One table of the join. Results are sorted by each step's {@code order}, earlier steps first. */
    public record Step(CapturedTable table, RowCondition condition, List<Match> on, List<Sort> order) {}

    /** A column of the step before, and the one of this step that must equal it. */
    public record Match(String earlier, String own) {
        public Match reversed() {
            return new Match(own, earlier);
        }
    }

    public record Sort(String column, boolean descending) {}

    static String alias(int step) {
        return "t" + step + '.';
    }

    String sql(String selected, List<RowKey> from) {
        StringBuilder sql = new StringBuilder("SELECT STRAIGHT_JOIN ").append(selected);
        List<String> order = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (i == 0) {
                String among = new KeyConditions(start.id(), start.key(), null).anyOf(from);
                sql.append(" FROM ").append(rows(step, "(" + among + ") AND ")).append(" t0");
            } else {
                sql.append(" JOIN ").append(rows(step, "")).append(" t" + i + on(i));
            }
            for (Sort sort : step.order) {
                order.add(alias(i) + TableId.quote(sort.column) + (sort.descending ? " DESC" : ""));
            }
        }
        return sql + (order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order));
    }

    /** A derived table lets the user's condition use bare column names. The server merges it into the query. */
    private static String rows(Step step, String before) {
        String columns =
                step.table.schema().columns().stream().map(Column::quoted).collect(joining(", "));
        return "(SELECT " + columns + " FROM " + step.table.id().quoted() + " WHERE " + before + step.condition.sql()
                + ")";
    }

    private String on(int step) {
        StringJoiner all = new StringJoiner(" AND ", " ON ", "");
        for (Match match : steps.get(step).on) {
            all.add(alias(step) + TableId.quote(match.own) + " = " + alias(step - 1) + TableId.quote(match.earlier));
        }
        return all.toString();
    }
}
