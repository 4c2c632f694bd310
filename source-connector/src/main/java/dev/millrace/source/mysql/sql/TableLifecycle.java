package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.connection.TableId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads from a logged statement which tables it removes, or rebuilds without changing them. */
public final class TableLifecycle {
    private TableLifecycle() {}

    /** Returns the names that a DROP TABLE or RENAME TABLE leaves unused, and none for any other statement. */
    public static Set<TableId> removedBy(String statement, String defaultDb, long sqlMode) {
        try {
            TokenCursor sql = new TokenCursor(statement, defaultDb, sqlMode);
            if (sql.accept("DROP")) {
                return sql.atAny("TABLE", "TABLES") ? tablesOf(DdlParser.drop(sql)) : Set.of();
            }
            return sql.accept("RENAME") && sql.acceptAny("TABLE", "TABLES") ? renamedAway(sql) : Set.of();
        } catch (UnexpectedSqlException e) {
            return Set.of();
        }
    }

    /** Returns the tables of an OPTIMIZE TABLE, which get a new creation time, and none for any other statement. */
    public static List<TableId> optimizedBy(String statement, String defaultDb, long sqlMode) {
        try {
            TokenCursor sql = new TokenCursor(statement, defaultDb, sqlMode);
            // OPTIMIZE and REPAIR list their tables in the same way.
            return sql.accept("OPTIMIZE") ? List.copyOf(tablesOf(DdlParser.repair(sql))) : List.of();
        } catch (UnexpectedSqlException e) {
            return List.of();
        }
    }

    private static Set<TableId> renamedAway(TokenCursor sql) {
        Set<TableId> removed = new HashSet<>();
        List<TableId> names = DdlParser.renamedTables(sql);
        for (int i = 0; i < names.size(); i += 2) {
            removed.add(names.get(i));
            removed.remove(names.get(i + 1));
        }
        return removed;
    }

    private static Set<TableId> tablesOf(LoggedStatement statement) {
        return statement instanceof LoggedStatement.Ddl ddl ? Set.copyOf(ddl.tables()) : Set.of();
    }
}
