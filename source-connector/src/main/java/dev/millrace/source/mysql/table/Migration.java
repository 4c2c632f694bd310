package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.sql.ColumnClause;
import dev.millrace.source.mysql.sql.ColumnClause.Action;
import dev.millrace.source.mysql.sql.DeclaredType;
import dev.millrace.source.mysql.table.TableOutline.Limits;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Proves that a statement has left every value of a table as it was.
 *
 * <p>The catalog shows the table after that statement, and after any number of those that follow it in the binlog. With
 * the added columns taken out and the others cut down to their old limits, it must give the old outline. That alone
 * would not show a column that was narrowed and widened again, so each clause is checked as well.
 */
public final class Migration {
    private final CapturedTable table;
    private final LoggedColumns logged;
    private final NavigableMap<Column, Limits> limits;
    private final List<ColumnClause> clauses;

    private Migration(CapturedTable table, List<ColumnClause> clauses) {
        this.table = table;
        this.clauses = clauses;
        logged = LoggedColumns.none(table.schema());
        limits = logged.limits();
    }

    /**
     * Returns the table for the events after the statement, or empty if a value may have changed.
     *
     * @param table as the catalog has it
     * @param outline the table's {@link CapturedTable#outline} before the statement
     * @param passed the statement's clauses, or none to take the table up where the outline was made
     * @param ahead the clauses of all later statements, which must be read after the catalog
     */
    public static Optional<CapturedTable> keepingValues(
            CapturedTable table, String outline, List<ColumnClause> passed, List<ColumnClause> ahead) {
        Migration migration = new Migration(
                table, Stream.concat(passed.stream(), ahead.stream()).toList());
        return TableOutline.parse(outline)
                .filter(before -> table.problem() == null && migration.startsFrom(before))
                .filter(before -> migration.apply(passed.size()))
                .map(before -> table.withLogged(migration.logged));
    }

    private boolean startsFrom(TableOutline before) {
        List<Column> old = new ArrayList<>(table.schema().columns());
        old.removeAll(added(old.size() - before.columns().size()));
        if (old.size() != before.columns().size()) {
            return false;
        }
        for (int i = 0; i < old.size(); i++) {
            limits.put(old.get(i), before.columns().get(i));
        }
        return logged.outline(table).equals(before);
    }

    /** IF NOT EXISTS does not tell whether a column was new. We take the last ones, and the outline checks the guess. */
    private Set<Column> added(int count) {
        Set<Column> added = new HashSet<>();
        List<Column> perhaps = new ArrayList<>();
        for (ColumnClause clause : clauses) {
            columnOf(clause)
                    .filter(column -> clause.adds() && !added.contains(column) && !perhaps.contains(column))
                    .ifPresent((clause.action() == Action.ADD ? added : perhaps)::add);
        }
        while (added.size() < count && !perhaps.isEmpty()) {
            added.add(perhaps.remove(perhaps.size() - 1));
        }
        return added;
    }

    private boolean apply(int count) {
        for (int i = 0; i < count; i++) {
            ColumnClause clause = clauses.get(i);
            List<ColumnClause> later = clauses.subList(i + 1, clauses.size());
            if (clause.action() != Action.SET_TABLE_CHARSET
                    && columnOf(clause)
                            .filter(column -> apply(clause, column, later))
                            .isEmpty()) {
                return false;
            }
        }
        List<ColumnClause> ahead = clauses.subList(count, clauses.size());
        return limits.entrySet().stream().allMatch(entry -> {
            Limits last = logged.inCatalog(entry.getKey());
            return modifying(entry.getKey(), ahead).isEmpty()
                    ? entry.getValue().equals(last)
                    : entry.getValue().size() <= last.size();
        });
    }

    private boolean apply(ColumnClause clause, Column column, List<ColumnClause> later) {
        Limits old = limits.get(column);
        if (clause.adds() != (old == null)) {
            return clause.action() == Action.ADD_IF_ABSENT;
        }
        // The catalog shows what a column's last clause has made of it. For an earlier one, there is only its text.
        boolean isLast = modifying(column, later).isEmpty();
        Limits now = isLast
                ? logged.inCatalog(column)
                : new Limits(clause.type().size(), clause.nullable(), clause.autoIncrement());
        limits.put(column, now);
        return (isLast || leadsToCatalog(clause, column, later))
                && isInPlace(clause, column)
                && (old == null ? now.nullable() : keepsValues(clause, column, old, now));
    }

    private static boolean keepsValues(ColumnClause clause, Column column, Limits old, Limits now) {
        return now.size() >= old.size()
                && !LoggedColumns.typeOf(column).hasDoubtfulLabel()
                && !(old.nullable() && clause.fillsNulls())
                && (old.autoIncrement() || !now.autoIncrement()); // A new AUTO_INCREMENT numbers the rows that have 0.
    }

    private boolean leadsToCatalog(ColumnClause clause, Column column, List<ColumnClause> later) {
        DeclaredType last = LoggedColumns.typeOf(column);
        // Some types, such as NVARCHAR and MariaDB's JSON, bring a charset with them.
        boolean keepsCharset = later.stream().noneMatch(next -> next.action() == Action.SET_TABLE_CHARSET)
                && modifying(column, later).stream()
                        .allMatch(next -> next.charset().equals(clause.charset()) && last.holds(next.type()));
        return last.holds(clause.type())
                && !clause.type().hasDoubtfulLabel()
                && (keepsCharset || column.collation().isEmpty());
    }

    /** Whether the clause puts the column where the catalog has it, so that no clause moves any. */
    private boolean isInPlace(ColumnClause clause, Column column) {
        String after = clause.after();
        if (after == null) {
            return !clause.adds() || limits.higherKey(column) == null;
        }
        Column before = limits.lowerKey(column);
        return Column.fold(after).equals(before == null ? "" : Column.fold(before.name()));
    }

    private static List<ColumnClause> modifying(Column column, List<ColumnClause> among) {
        return among.stream()
                .filter(clause -> clause.action() == Action.MODIFY)
                .filter(clause -> Column.fold(clause.name()).equals(Column.fold(column.name())))
                .toList();
    }

    private Optional<Column> columnOf(ColumnClause clause) {
        return table.schema().column(clause.name());
    }
}
