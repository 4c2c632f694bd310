package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.mysql.connection.ServerCheckException;
import dev.millrace.source.mysql.connection.ServerChecks;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stops the task if the server keeps changes out of its binlog, and times the pass that repairs this later. */
final class BinlogGuard {
    private static final Logger LOG = LoggerFactory.getLogger(BinlogGuard.class);
    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(5);
    private static final String CANNOT_FOLLOW = "Cannot go on reading the binlog.";

    private final BinlogConnections connections;
    private long checkedAt = System.nanoTime();
    /** The pending pass waits until the stream is here, since older events would overwrite the rows that it reads. */
    private @Nullable BinlogPoint passDueAt;

    /** {@code passPending} says that an earlier task stopped because changes were kept out of the binlog. */
    BinlogGuard(BinlogConnections connections, boolean passPending) throws SQLException {
        this.connections = connections;
        passDueAt = passPending ? connections.binlogEnd() : null;
    }

    /** Checks each new connection before anything is read. A filtered replica may lack some {@code known} tables. */
    static void checkServer(BinlogConnections connections, Collection<TableId> known) throws SQLException {
        Set<TableId> tables = new TreeSet<>(known);
        tables.addAll(connections.catalog().tables(connections.sql()));
        tables.removeIf(table -> !connections.settings.follows(table));
        ServerCheckException.throwIfAny(
                CANNOT_FOLLOW, ServerChecks.binlog(connections.sql(), connections.server(), tables));
        ServerChecks.binlogWarning(connections.sql(), connections.server()).ifPresent(LOG::warn);
    }

    /** Replication can be set up or filtered while we stay connected, so this checks it every few seconds. */
    void recheckIfDue(Supplier<Set<TableId>> tables) throws SQLException {
        if (System.nanoTime() - checkedAt >= CHECK_INTERVAL.toNanos()) {
            List<ServerProblem> problems =
                    ServerChecks.replication(connections.sql(), connections.server(), tables.get());
            ServerCheckException.throwIfAny(CANNOT_FOLLOW, problems);
            checkedAt = System.nanoTime();
        }
    }

    boolean passPending() {
        return passDueAt != null;
    }

    /** Returns true once, when the stream has reached the point where the pending pass can begin. */
    boolean takePass(BinlogPoint reached) {
        if (passDueAt == null || passDueAt.isAfter(reached)) {
            return false;
        }
        passDueAt = null;
        return true;
    }
}
