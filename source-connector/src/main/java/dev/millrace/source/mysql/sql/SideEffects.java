package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.ResultRow;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.ForeignKey.Action;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the catalog says that a write to one table changes besides.
 *
 * @param tables those that its triggers write and that its foreign keys cascade into
 * @param doubt why there may be more, or "" if there are none
 */
public record SideEffects(Set<TableId> tables, String doubt) {
    /** Views, MERGE tables and the like keep their rows in other tables. */
    private static final Set<String> PLAIN_ENGINES =
            Set.of("InnoDB", "MyISAM", "Aria", "MEMORY", "ARCHIVE", "BLACKHOLE");

    private static final Pattern ABOUT_TRIGGERS = Pattern.compile(
            "(GRANT|REVOKE) (?:[A-Z_ ,]*, )?(?:TRIGGER|ALL PRIVILEGES)(?:,[A-Z_ ,]*)? ON (.+?) (?:TO|FROM) ");
    private static final String ENGINE =
            "SELECT ENGINE FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";
    private static final String TRIGGERS = "SELECT TRIGGER_NAME FROM information_schema.TRIGGERS"
            + " WHERE EVENT_OBJECT_SCHEMA = ? AND EVENT_OBJECT_TABLE = ?";
    private static final String CHILDREN = "SELECT DISTINCT TABLE_SCHEMA, TABLE_NAME FROM"
            + " information_schema.KEY_COLUMN_USAGE WHERE REFERENCED_TABLE_SCHEMA = ? AND REFERENCED_TABLE_NAME = ?";

    /** The connection must be new, since SHOW GRANTS also lists grants that an older one does not have yet. */
    public static SideEffects of(Connection connection, TableId table) throws SQLException {
        List<String> grants = ResultRow.all(connection, "SHOW GRANTS").stream()
                .map(row -> row.get(0))
                .toList();
        if (!showTriggers(grants, table)) {
            return doubted("without the TRIGGER privilege on " + table + ", the server hides its triggers");
        }
        String engine = Jdbc.text(connection, ENGINE, table.db(), table.table());
        if (engine == null || !PLAIN_ENGINES.contains(engine)) {
            return doubted(table + " is a view, or no plain table");
        }
        Set<TableId> tables = new HashSet<>();
        for (ResultRow name : ResultRow.all(connection, TRIGGERS, table.db(), table.table())) {
            String show = "SHOW CREATE TRIGGER " + new TableId(table.db(), name.get(0)).quoted();
            ResultRow trigger = ResultRow.all(connection, show).get(0);
            Optional<Set<TableId>> written =
                    WrittenTables.byTrigger(trigger.get("SQL Original Statement"), table.db(), trigger.get("sql_mode"));
            if (written.isEmpty()) {
                return doubted(
                        "the trigger " + name.get(0) + " on " + table + " has a query or calls a stored program");
            }
            tables.addAll(written.get());
        }
        for (ResultRow child : ResultRow.all(connection, CHILDREN, table.db(), table.table())) {
            if (ForeignKeys.of(connection, child.table()).stream().anyMatch(key -> cascadesFrom(table, key))) {
                tables.add(child.table());
            }
        }
        return new SideEffects(tables, "");
    }

    /** Whether these lines of SHOW GRANTS are sure to give TRIGGER on the table. A grant by wildcard is not. */
    static boolean showTriggers(List<String> grants, TableId table) {
        String db = TableId.quote(table.db()) + ".*";
        Set<String> scopes = Set.copyOf(List.of("*.*", db, db.replace("_", "\\_"), table.quoted()));
        List<Matcher> lines = grants.stream()
                .map(ABOUT_TRIGGERS::matcher)
                .filter(Matcher::lookingAt)
                .toList();
        return lines.stream().noneMatch(line -> line.group(1).equals("REVOKE"))
                && lines.stream().anyMatch(line -> scopes.contains(line.group(2)));
    }

    private static boolean cascadesFrom(TableId parent, ForeignKey key) {
        return key.parent().equalsIgnoreCase(parent)
                && (key.onDelete() != Action.NONE || key.onUpdate() != Action.NONE);
    }

    private static SideEffects doubted(String why) {
        return new SideEffects(Set.of(), why);
    }
}
