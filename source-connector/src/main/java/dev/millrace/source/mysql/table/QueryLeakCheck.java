package dev.millrace.source.mysql.table;

import dev.millrace.core.SettingException;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.ColumnAliases;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a polled statement or view that would send a column which {@code column.exclude.list} hides in its table. The
 * result goes by a name of its own, so a pattern for the table does not reach it.
 *
 * @param trackingColumn the offset holds its value in any case, so it is no secret
 */
public record QueryLeakCheck(QueryDescriber describer, CapturedTable result, String trackingColumn) {
    /** The server names the table's column behind each plain column of a statement, whatever its alias. */
    public void checkStatement(String sql, List<@Nullable Object> parameters) throws SQLException {
        List<Column> suspects = suspects();
        if (suspects.isEmpty()) {
            return;
        }
        List<String> origins = describer.origins(sql, parameters);
        Set<String> inTables = columnsOfTables(origins::contains).stream()
                .map(QualifiedColumn::toString)
                .collect(Collectors.toSet());
        for (Column column : suspects) {
            String origin = origins.get(column.position());
            if (settings().excluded().matches(origin)) {
                throw refusal(column, origin, "");
            }
        }
        checkText(
                sql,
                suspects.stream()
                        .filter(column -> !inTables.contains(origins.get(column.position())))
                        .toList());
    }

    /** {@code sql} is empty if the user may not see it. */
    public void checkView(String sql) throws SQLException {
        checkText(sql, suspects());
    }

    /** The server does not say where the columns of a view, a UNION or an expression come from, so the SQL must tell. */
    private void checkText(String sql, List<Column> suspects) throws SQLException {
        if (suspects.isEmpty()) {
            return;
        }
        List<String> queries = withViews(sql);
        boolean isOpaque = queries.contains("");
        List<Column> unexplained = isOpaque ? withNewNames(suspects) : List.of();
        for (QualifiedColumn hidden :
                TableCatalog.findColumns(describer.connection(), settings().excluded()::matches)) {
            if (!isOpaque && queries.stream().noneMatch(query -> mentions(query, hidden.table()))) {
                continue;
            }
            boolean isSecret = !hidden.name().equalsIgnoreCase(trackingColumn)
                    && !hidden.table().equals(result.id());
            Set<String> aliases = ColumnAliases.of(hidden.name(), isSecret ? queries : List.of());
            for (Column column : suspects) {
                if (aliases.contains(column.name())) {
                    throw refusal(column, hidden.toString(), "");
                } else if (isSecret && unexplained.contains(column)) {
                    throw refusal(column, hidden.toString(), " With SHOW VIEW granted, the source can tell by itself.");
                }
            }
        }
    }

    /** Returns the query, and the SELECT of each view that it may read, also through other views. */
    private List<String> withViews(String sql) throws SQLException {
        List<TableId> unread = new ArrayList<>(describer.catalog().views(describer.connection()));
        List<String> queries = new ArrayList<>(List.of(sql));
        for (int i = 0; i < queries.size(); i++) {
            for (TableId view : List.copyOf(unread)) {
                if (mentions(queries.get(i), view)) {
                    unread.remove(view);
                    queries.add(TableCatalog.viewSql(describer.connection(), view));
                }
            }
        }
        return queries;
    }

    /** Returns the columns whose names no table has, so that they must be renamed or computed. */
    private List<Column> withNewNames(List<Column> columns) throws SQLException {
        String[] endings = columns.stream().map(column -> "." + column.name()).toArray(String[]::new);
        List<QualifiedColumn> namesakes = columnsOfTables(name -> Strings.CI.endsWithAny(name, endings));
        return columns.stream()
                .filter(column -> namesakes.stream().noneMatch(one -> one.name().equalsIgnoreCase(column.name())))
                .toList();
    }

    private List<QualifiedColumn> columnsOfTables(Predicate<String> name) throws SQLException {
        Set<TableId> views = Set.copyOf(describer.catalog().views(describer.connection()));
        return TableCatalog.findColumns(describer.connection(), name).stream()
                .filter(column -> !views.contains(column.table()))
                .toList();
    }

    private List<Column> suspects() {
        return result.schema().included().stream()
                .filter(column -> !settings().excluded().isEmpty()
                        && !column.name().equalsIgnoreCase(trackingColumn)
                        && !settings().reviewed().matches(nameOf(column)))
                .toList();
    }

    private static boolean mentions(String sql, TableId table) {
        String word = "(?iuU)(?<!\\w)" + Pattern.quote(table.table().replace("`", "``")) + "(?!\\w)";
        return Pattern.compile(word).matcher(sql).find();
    }

    private SettingException refusal(Column column, String hidden, String otherRemedy) {
        return new SettingException(
                ColumnSettings.EXCLUDE,
                "%s may show the hidden %s. If it does, add it to %s too. If it does not, add it to %s.%s"
                        .formatted(
                                nameOf(column),
                                hidden,
                                ColumnSettings.EXCLUDE,
                                HiddenColumnSettings.REVIEWED,
                                otherRemedy));
    }

    private String nameOf(Column column) {
        return result.id() + "." + column.name();
    }

    private HiddenColumnSettings settings() {
        return describer.catalog().settings().hiddenColumns();
    }
}
