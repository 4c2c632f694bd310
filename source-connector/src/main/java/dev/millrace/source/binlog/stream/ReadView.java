package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.ReadSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A consistent snapshot of a moment ago, on a connection that serves one snapshot after another. */
final class ReadView implements AutoCloseable {
    /** If the stream stalls, the server itself ends the snapshot after this time. */
    private static final int ABANDONED_SECONDS = 30;

    private final BinlogConnections connections;
    private final ReadSession session;
    private boolean connected;
    private @Nullable BinlogPoint before;
    private long takenAt;
    private long showsUpTo;

    ReadView(BinlogConnections connections) {
        this.connections = connections;
        session = connections.newSession();
    }

    boolean isConnected() {
        return connected;
    }

    boolean isOpen() {
        return before != null;
    }

    /** Whether the snapshot shows the tables as they were before the transaction that starts here. */
    boolean precedes(BinlogPoint transaction) {
        return before != null && !before.isAfter(transaction);
    }

    long takenAt() {
        return takenAt;
    }

    /** The snapshot shows all that the stream had passed at the returned time. */
    long showsUpTo() {
        return showsUpTo;
    }

    void take(long visibleUpTo) throws SQLException {
        showsUpTo = visibleUpTo;
        Connection connection = connections.requireSameServer(session).connection();
        if (!connected) {
            connected = true;
            Jdbc.run(connection, "SET wait_timeout = " + ABANDONED_SECONDS);
        }
        takenAt = System.nanoTime();
        Jdbc.run(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY", "SAVEPOINT unlocked");
        before = connections.binlogEnd();
    }

    List<RowKey> keysWhere(CapturedTable wanted, CapturedTable by, Collection<RowKey> values, int limit)
            throws SQLException {

        List<RowKey> keys = session.rows().keysWhere(wanted, by, values, limit);
        Jdbc.run(session.connection(), "ROLLBACK TO SAVEPOINT unlocked"); // A held metadata lock would block DDL.
        return keys;
    }

    void release() {
        try {
            if (isOpen()) {
                Jdbc.run(session.connection(), "COMMIT");
            }
            before = null;
        } catch (SQLException e) {
            close();
        }
    }

    @Override
    public void close() {
        session.close();
        connected = false;
        before = null;
    }
}
