package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.RowReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A consistent read view of a moment ago, on a connection that serves one such view after another. */
final class ReadView implements AutoCloseable {
    /** Should the stream stall, the server itself ends the view. */
    private static final int ABANDONED_SECONDS = 30;

    private final BinlogConnections connections;
    private @Nullable Connection connection;
    private @Nullable BinlogPoint before;
    private long takenAt;
    private long showsUpTo;

    ReadView(BinlogConnections connections) {
        this.connections = connections;
    }

    boolean isConnected() {
        return connection != null;
    }

    boolean isOpen() {
        return before != null;
    }

    /** Whether it shows the tables as they were before the transaction that starts here. */
    boolean precedes(BinlogPoint transaction) {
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
            connection = connections.connect();
            Jdbc.run(connection, "SET lock_wait_timeout = 1, wait_timeout = " + ABANDONED_SECONDS);
        }
        takenAt = System.nanoTime();
        Jdbc.run(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY", "SAVEPOINT unlocked");
        before = connections.binlogEnd();
    }

    List<RowKey> keysWhere(CapturedTable wanted, CapturedTable by, Collection<RowKey> values, int limit)
            throws SQLException {
        if (connection == null) {
            throw new IllegalStateException("No snapshot is open.");
        }
        List<RowKey> keys = new RowReader(connection, connections.catalog()).keysWhere(wanted, by, values, limit);
        Jdbc.run(connection, "ROLLBACK TO SAVEPOINT unlocked"); // Gives up the metadata lock, which would hold up DDL.
        return keys;
    }

    void release() {
        try {
            if (connection != null && before != null) {
                Jdbc.run(connection, "COMMIT");
            }
            before = null;
        } catch (SQLException e) {
            close();
        }
    }

    @Override
    public void close() {
        Jdbc.discard(connection);
        connection = null;
        before = null;
    }
}
