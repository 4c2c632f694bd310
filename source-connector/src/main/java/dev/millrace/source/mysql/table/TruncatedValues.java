package dev.millrace.source.mysql.table;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.Set;

/** The server only warns when it cuts a list short or gives NULL for a value that is too long. We make that an error. */
final class TruncatedValues {
    /** ER_CUT_VALUE_GROUP_CONCAT and ER_WARN_ALLOWED_PACKET_OVERFLOWED. Their texts hold no row values. */
    private static final Set<Integer> WARNINGS = Set.of(1260, 1301);

    private TruncatedValues() {}

    /** Call it once a query's result is closed. It asks the server nothing unless the query left warnings. */
    static void requireNone(Connection connection) throws SQLException {
        for (SQLWarning warning = connection.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if (WARNINGS.contains(warning.getErrorCode())) {
                throw new SQLException("The server did not give a value whole (" + warning.getMessage()
                        + "). Raise max_allowed_packet on the server, or select less in one value.");
            }
        }
    }
}
