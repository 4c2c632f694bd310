package dev.millrace.source.mysql.connection;

import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.emit.TableTrouble;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * What the server says of one table when it is asked by name. The catalog alone cannot tell, because it leaves out a
 * table that the user may not see just as it does one that was dropped.
 *
 * @param listed whether the catalog shows the name as a table
 */
public record TableProbe(TableId table, TableAccess access, boolean listed) {
    /** A session keeps the grants that it began with, so one that is denied a table is replaced at this age. */
    public static final long SESSION_RENEWAL_NANOS = 3_000_000_000L;

    /** The query needs SELECT on every column, returns none of them, and waits a tenth of a second for a lock. */
    private static final String QUERY = "/*M! SET STATEMENT max_statement_time = 0.1 FOR */"
            + " SELECT /*+ MAX_EXECUTION_TIME(100) */ 1 FROM (SELECT * FROM %s LIMIT 0) probe";

    private static final String TYPE =
            "SELECT TABLE_TYPE FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?";

    /** Checks the catalog too: a view may have taken the name, or the server may call a damaged table missing. */
    public static TableProbe of(Connection connection, TableId table) throws SQLException {
        TableAccess access = access(connection, table);
        String type = Jdbc.text(connection, TYPE, table.db(), table.table());
        if ("VIEW".equals(type) || "SEQUENCE".equals(type)) {
            return new TableProbe(table, TableAccess.NO_SUCH_TABLE, false);
        }
        boolean contradicts = type != null && access == TableAccess.NO_SUCH_TABLE;
        return new TableProbe(table, contradicts ? TableAccess.UNCLEAR : access, type != null);
    }

    /** Tries to read the table. It throws only if the server is unavailable. */
    public static TableAccess access(Connection connection, TableId table) throws SQLException {
        try {
            Jdbc.run(connection, QUERY.formatted(table.quoted()));
            return TableAccess.READABLE;
        } catch (SQLException e) {
            Optional<TableAccess> answer = answerIn(e);
            if (answer.isEmpty() && MySqlErrors.isTransient(e)) {
                throw e;
            }
            return answer.orElse(TableAccess.UNCLEAR);
        }
    }

    /** Tells what a failed query says of its table. The result is empty if the failure is not about the table. */
    public static Optional<TableAccess> answerIn(SQLException failure) {
        return switch (failure.getErrorCode()) {
            case 1205, 1969, 3024 -> Optional.of(TableAccess.LOCKED); // A lock wait or a statement timed out.
            case 1044, 1142, 1143 -> Optional.of(TableAccess.DENIED);
            case 1049, 1146 -> Optional.of(TableAccess.NO_SUCH_TABLE);
            case 1812, 1814, 1932 -> Optional.of(TableAccess.UNCLEAR); // Its tablespace is missing or discarded.
            default -> Optional.empty();
        };
    }

    public static boolean isLockTimeout(SQLException failure) {
        return answerIn(failure).orElse(null) == TableAccess.LOCKED;
    }

    /** Keeps one locked table from holding up a connection that serves many tables in turn. */
    public static void limitLockWaits(Connection connection) throws SQLException {
        Jdbc.run(connection, "SET lock_wait_timeout = 1");
    }

    public static String grantRemedy(TableId table) {
        return "Run GRANT SELECT ON " + table.quoted() + " TO that user, or leave it out with table.exclude.list.";
    }

    /** See {@link TableAccess#unlessGone}. A table that is listed has been created again since any logged DROP. */
    public Optional<TableTrouble> unlessGone(boolean droppedInLog, boolean followed) {
        return access.unlessGone(table.toString(), droppedInLog && !listed, followed, grantRemedy(table));
    }
}
