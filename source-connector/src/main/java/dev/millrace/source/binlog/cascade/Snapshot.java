package dev.millrace.source.binlog.cascade;

import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.emit.Key;
import dev.millrace.source.mysql.connection.Sql;
import dev.millrace.source.mysql.table.RowReader;
import dev.millrace.source.mysql.table.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A consistent read view of a moment ago, on a connection that serves one such view after another. */
final class Snapshot implements AutoCloseable {
    /** Should the stream stall, the server itself ends the view. */
    private static final int ABANDONED_SECONDS = 30;

    private final Host host;
    private @Nullable Connection connection;
    private @Nullable LogPoint before;
    private long takenAt;
    private long showsUpTo;

    Snapshot(Host host) {
        this.host = host;
    }

    boolean isConnected() {
        return connection != null;
    }

    boolean isOpen() {
        return before != null;
    }

    /** Whether it shows the tables as they were before the transaction that starts here. */
    boolean precedes(LogPoint transaction) {
        return before != null && !before.isAfter(transaction);
    }

    long takenAt() {
        return takenAt;
    }

    /** It shows all that the stream had passed at this moment. */
    long showsUpTo() {
        return showsUpTo;
    }

    void take(long visibleUpTo) throws SQLException {
        showsUpTo = visibleUpTo;
        if (connection == null) {
            connection = host.connect();
            Sql.run(connection, "SET lock_wait_timeout = 1, wait_timeout = " + ABANDONED_SECONDS);
        }
        takenAt = System.nanoTime();
        Sql.run(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY", "SAVEPOINT unlocked");
        before = host.logEnd();
    }

    List<Key> keysWhere(Table wanted, Table by, Collection<Key> values, int limit) throws SQLException {
        if (connection == null) {
            throw new IllegalStateException("No snapshot is open.");
        }
        List<Key> keys = new RowReader(connection, host.catalog()).keysWhere(wanted, by, values, limit);
        Sql.run(connection, "ROLLBACK TO SAVEPOINT unlocked"); // Gives up the metadata lock, which would hold up DDL.
        return keys;
    }

    void release() {
        try {
            if (connection != null && before != null) {
                Sql.run(connection, "COMMIT");
            }
            before = null;
        } catch (SQLException e) {
            close();
        }
    }

    @Override
    public void close() {
        Sql.discard(connection);
        connection = null;
        before = null;
    }
}
