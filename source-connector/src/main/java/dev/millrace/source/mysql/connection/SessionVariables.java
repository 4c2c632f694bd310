package dev.millrace.source.mysql.connection;

import java.sql.Connection;
import java.sql.SQLException;

/** Pins the session variables that could change what a query returns, whatever the server's defaults are. */
final class SessionVariables {
    private static final String VARIABLES = """
            SET NAMES utf8mb4,
                time_zone = '+00:00',
                sql_mode = 'ALLOW_INVALID_DATES',
                autocommit = 1,
                completion_type = 'NO_CHAIN',
                sql_select_limit = 18446744073709551615,
                group_concat_max_len = 1073741824,
                sql_big_selects = 1,
                sql_auto_is_null = 0,
                sql_quote_show_create = 1,
                wait_timeout = 28800,
                net_write_timeout = 3600,
            """;

    private SessionVariables() {}

    static void prepare(Connection connection, int queryTimeoutMs) throws SQLException {
        String timeLimit = ServerInfo.isMariaDb(connection) ? "max_statement_time" : "max_execution_time";
        // A query behind a metadata lock gives up before we do, so that retries do not pile up on the server.
        int lockWaitSeconds = Math.max(1, queryTimeoutMs / 2000);
        Jdbc.run(
                connection,
                VARIABLES + timeLimit + " = 0, lock_wait_timeout = " + lockWaitSeconds,
                "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
        try {
            // Only a warning tells that a value was cut, and the server drops those after the first 64 or 1,024.
            Jdbc.run(connection, "SET max_error_count = 65535");
        } catch (SQLException e) {
            GrantChecks.requireDenied(e); // Some releases of MySQL 8.0 let only administrators set it.
        }
    }
}
