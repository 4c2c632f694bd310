package dev.millrace.source.mysql.table;

import dev.millrace.core.SettingException;
import dev.millrace.source.mysql.connection.TableId;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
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
        if (!suspects.isEmpty()) {
            List<String> origins = describer.origins(sql, parameters);
            for (Column column : suspects) {
                String origin = origins.get(column.position());
                if (settings().excluded().matches(origin)) {
                    throw refusal(column, origin);
                }
            }
            checkNames(sql, suspects);
        }
    }

    /**
     * The server does not say where the columns of a view, a UNION or an expression come from, so they are judged by
     * their names. {@code sql} is empty if the user may not see it.
     */
    public void checkNames(String sql) throws SQLException {
        List<Column> suspects = suspects();
        if (!suspects.isEmpty()) {
            checkNames(sql, suspects);
        }
    }

    private void checkNames(String sql, List<Column> suspects) throws SQLException {
        List<TableId> views = describer.catalog().views(describer.connection());
        boolean mayReadAny = sql.isEmpty() || views.stream().anyMatch(view -> mentions(sql, view));
        Predicate<TableId> mayBeRead = table -> mayReadAny || mentions(sql, table);
        for (QualifiedColumn hidden :
                TableCatalog.findColumns(describer.connection(), settings().excluded()::matches)) {
            Optional<Column> namesake = suspects.stream()
                    .filter(column -> column.name().equalsIgnoreCase(hidden.name()))
                    .findFirst();
            if (namesake.isPresent() && mayBeRead.test(hidden.table())) {
                throw refusal(namesake.get(), hidden.toString());
            }
        }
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

    private SettingException refusal(Column column, String hidden) {
        return new SettingException(
                ColumnSettings.EXCLUDE,
                "%s may show the hidden %s. If it does, add it to %s too. If it does not, add it to %s."
                        .formatted(nameOf(column), hidden, ColumnSettings.EXCLUDE, HiddenColumnSettings.REVIEWED));
    }

    private String nameOf(Column column) {
        return result.id() + "." + column.name();
    }

    private HiddenColumnSettings settings() {
        return describer.catalog().settings().hiddenColumns();
    }
}
