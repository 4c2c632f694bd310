package dev.millrace.source.mysql.sql;

import dev.millrace.source.mysql.connection.TableId;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds all tables that DML or a trigger writes. The answer is empty if a stored program or a view may write more. */
public final class WrittenTables {
    /** A query may read a view that calls a function. */
    private static final Set<String> OPAQUE = Set.of("SELECT", "TABLE", "CALL", "EXECUTE", "LOAD");

    /** Keywords and built-in functions. Any other word before a parenthesis may be a stored function. */
    private static final Set<String> BEFORE_PARENTHESIS = Set.of("""
            AND BETWEEN CASE ELSE ELSEIF IF IN INSERT INTERVAL KEY LIKE NOT OR REPLACE THEN VALUE VALUES WHEN WHERE
            ABS CAST CEIL CHAR COALESCE CONCAT CONCAT_WS CONNECTION_ID CONVERT CONVERT_TZ CRC32 CURDATE CURRENT_DATE
            CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER CURTIME DATABASE DATE DATE_ADD DATE_FORMAT DATE_SUB DECIMAL FLOOR
            FROM_UNIXTIME GREATEST HEX IFNULL JSON_ARRAY JSON_OBJECT JSON_SET LAST_INSERT_ID LEAST LEFT LENGTH LOWER MD5
            MOD NAME_CONST NOW NULLIF RAND ROUND SUBSTRING SYSDATE TIMESTAMP TIMESTAMPDIFF TRIM UNHEX UNIX_TIMESTAMP UPPER
            USER UTC_DATE UTC_TIME UTC_TIMESTAMP UUID VARCHAR VERSION
            """.strip().split("\\s+"));

    private WrittenTables() {}

    public static Optional<Set<TableId>> byStatement(String statement, String defaultDb, long sqlMode) {
        return read(new TokenCursor(statement, defaultDb, sqlMode), false);
    }

    /** {@code sqlMode} lists the names of the trigger's modes. */
    public static Optional<Set<TableId>> byTrigger(String createTrigger, String db, String sqlMode) {
        long bits = (sqlMode.contains("ANSI_QUOTES") ? SqlTokenizer.ANSI_QUOTES : 0)
                | (sqlMode.contains("NO_BACKSLASH_ESCAPES") ? SqlTokenizer.NO_BACKSLASH_ESCAPES : 0);
        // In this mode of MariaDB, a bare name calls a procedure.
        return sqlMode.contains("ORACLE") ? Optional.empty() : read(new TokenCursor(createTrigger, db, bits), true);
    }

    private static Optional<Set<TableId>> read(TokenCursor sql, boolean isTrigger) {
        Set<TableId> written = new HashSet<>();
        try {
            if (isTrigger) {
                sql.skipPast("EACH");
            }
            do {
                while (!sql.atEnd()) {
                    written.addAll(step(sql));
                }
            } while (sql.nextStatement());
            return Optional.of(written);
        } catch (UnexpectedSqlException e) {
            return Optional.empty();
        }
    }

    private static List<TableId> step(TokenCursor sql) {
        if (sql.accept("DUPLICATE", "KEY", "UPDATE")) {
            return List.of();
        }
        boolean isQualified = sql.accept(".");
        boolean isName = sql.atName();
        String key = sql.take();
        boolean mayCall = isName && sql.at("(");
        if (OPAQUE.contains(key) || (mayCall && (isQualified || !BEFORE_PARENTHESIS.contains(key)))) {
            throw new UnexpectedSqlException();
        }
        return switch (mayCall ? "" : key) {
            case "INSERT", "REPLACE" -> targets(DmlParser.insert(sql));
            case "UPDATE" -> targets(DmlParser.update(sql));
            case "DELETE" -> targets(DmlParser.delete(sql));
            default -> List.of();
        };
    }

    private static List<TableId> targets(LoggedStatement statement) {
        if (statement instanceof LoggedStatement.Write write && !write.targets().isEmpty()) {
            return write.targets();
        }
        throw new UnexpectedSqlException();
    }
}
