package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.connection.TableId;
import java.util.List;
import java.util.Set;

/** Finds the target of statement-format DML. Each method starts after the first keyword and stops at the target. */
final class DmlParser {
    private static final Set<String> MODIFIERS = Set.of("LOW_PRIORITY", "HIGH_PRIORITY", "DELAYED", "IGNORE");
    private static final Set<String> DELETE_MODIFIERS = Set.of("LOW_PRIORITY", "QUICK", "IGNORE");

    private DmlParser() {}

    static LoggedStatement insert(TokenCursor sql) {
        sql.skipAll(MODIFIERS);
        sql.accept("INTO");
        return to(sql.table());
    }

    static LoggedStatement update(TokenCursor sql) {
        sql.skipAll(MODIFIERS);
        return soleTable(sql, "SET");
    }

    static LoggedStatement delete(TokenCursor sql) {
        sql.skipAll(DELETE_MODIFIERS);
        sql.expect("FROM");
        return soleTable(sql, "WHERE", "ORDER", "LIMIT", "RETURNING");
    }

    static LoggedStatement load(TokenCursor sql) {
        sql.skipPast("INTO");
        sql.expect("TABLE");
        return to(sql.table());
    }

    static LoggedStatement to(TableId table) {
        return new LoggedStatement.Write(List.of(table));
    }

    /** With several tables, names may be aliases and columns decide which is written, so the target is unknown. */
    private static LoggedStatement soleTable(TokenCursor sql, String... followers) {
        TableId table = sql.table();
        skipPartitions(sql);
        if (!sql.atEnd() && !sql.atAny(followers)) {
            sql.accept("AS");
            sql.name();
            skipPartitions(sql);
        }
        return sql.atEnd() || sql.atAny(followers) ? to(table) : StatementParser.UNKNOWN;
    }

    private static void skipPartitions(TokenCursor sql) {
        if (sql.accept("PARTITION")) {
            sql.skip();
        }
    }
}
