package dev.millrace.source.select;

import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.ResultRow;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses a statement for what only the server can tell, and finds the place in its text. */
final class ServerRefusals {
    private static final int DUPLICATE_COLUMN = 1060;

    /** The server's errors for a function that is not its own: it is unknown, or the user may not run it. */
    private static final Set<Integer> ABOUT_FUNCTION = Set.of(1305, 1370, 1630);

    private static final String FUNCTIONS = "SELECT ROUTINE_NAME FROM information_schema.ROUTINES"
            + " WHERE ROUTINE_TYPE = 'FUNCTION' AND ROUTINE_SCHEMA = ?";
    private static final Pattern NAME_IN_ERROR =
            Pattern.compile("(?:(?:routine|[Cc]olumn|name) '|FUNCTION )(?:[^' ]*\\.)?([^' ]+)");

    private ServerRefusals() {}

    /** The catalog lists the functions that the user may run. The server itself refuses the others. */
    static void refuseStoredFunctions(QueryTree tree, Connection connection) throws SQLException {
        Map<String, List<String>> byDatabase = new HashMap<>();
        for (QueryBlock block : tree.blocks) {
            TokenizedSql sql = block.span.sql();
            String database = block.rewrite.shard.fill(block.rewrite.database);
            for (int at : block.span.ownPositions()) {
                if (sql.isName(at) && sql.key(at + 1).equals("(")) {
                    if (!byDatabase.containsKey(database)) {
                        byDatabase.put(
                                database,
                                ResultRow.column(ResultRow.all(connection, FUNCTIONS, database), "ROUTINE_NAME"));
                    }
                    if (sql.key(at - 1).equals(".")
                            || byDatabase.get(database).stream().anyMatch(sql.name(at)::equalsIgnoreCase)) {
                        throw sql.refusal(at, aboutStoredFunction(sql.name(at)));
                    }
                }
            }
        }
    }

    /** The statement does not run in the server's sql_mode, so it must not have what that would read otherwise. */
    static void refuseAmbiguities(TokenizedSql sql, Connection connection) throws SQLException {
        String mode = String.valueOf(Jdbc.text(connection, "SELECT @@GLOBAL.sql_mode"));
        for (int at = 0; at < sql.size(); at++) {
            String text = sql.text(at, at + 1);
            if (text.startsWith("\"") && mode.contains("ANSI_QUOTES")) {
                throw sql.refusal(at, "On this server double quotes are ambiguous. Write `name` or 'text'.");
            } else if ((text + sql.key(at + 1)).equals("||") && mode.contains("PIPES_AS_CONCAT")) {
                throw sql.refusal(at, "On this server || is ambiguous. Write CONCAT or OR.");
            } else if (sql.isString(at) && text.contains("\\") && mode.contains("NO_BACKSLASH_ESCAPES")) {
                throw sql.refusal(at, "On this server a backslash is ambiguous. Write CHAR(92 USING utf8mb4).");
            }
        }
    }

    private static String aboutStoredFunction(String name) {
        return name
                + " is no built-in function. We cannot see what a stored function reads, so documents would go stale."
                + " Check its spelling, or write its expression in its place.";
    }

    /** Points to the name that the server's error quotes, since the server gives no line for it. */
    static InvalidSelectException explained(QueryTree tree, SQLException error) throws SQLException {
        if (MySqlErrors.isTransient(error)) {
            throw error;
        }
        String cause = MySqlErrors.message(error).replaceFirst("\\s*\\) AS statement_rows LIMIT 0", "");
        Matcher quoted = NAME_IN_ERROR.matcher(cause);
        String name = quoted.find() ? quoted.group(1) : "";
        String message = "The server refuses it: " + cause;
        if (ABOUT_FUNCTION.contains(error.getErrorCode())) {
            message = aboutStoredFunction(name);
        } else if (error.getErrorCode() == DUPLICATE_COLUMN) {
            message = "The name " + name
                    + " is repeated. List the columns in place of *, and give one another name with AS.";
        }
        for (QueryBlock block : tree.blocks) {
            TokenizedSql sql = block.span.sql();
            for (int at : block.span.ownPositions()) {
                boolean isStar =
                        error.getErrorCode() == DUPLICATE_COLUMN && sql.key(at).equals("*");
                if (isStar || (sql.isName(at) && sql.name(at).equalsIgnoreCase(name))) {
                    return sql.refusal(at, message);
                }
            }
        }
        return new InvalidSelectException(message);
    }
}
