package dev.millrace.source.mysql.connection;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Notices that an address has passed to another server. A switchover by DNS or by a proxy need not close any
 * connection, so only a new one shows it. Only one thread may use a watcher.
 */
public final class AddressWatcher {
    private static final Logger LOG = LoggerFactory.getLogger(AddressWatcher.class);
    private static final Duration INTERVAL = Duration.ofSeconds(10);
    /** A server may lock the account if it is often tried with a password that has been changed. */
    private static final Duration INTERVAL_AFTER_REFUSAL = Duration.ofHours(1);

    private final MySqlEndpoint endpoint;
    private final AtomicReference<@Nullable String> abandoned = new AtomicReference<>();
    private volatile long dueAt = System.nanoTime() + INTERVAL.toNanos();

    public AddressWatcher(MySqlEndpoint endpoint) {
        this.endpoint = endpoint;
    }

    /** Whether the address was found to have left the server with this identity. It looks in the background. */
    public boolean hasLeft(String identity) {
        if (System.nanoTime() - dueAt >= 0) {
            dueAt = System.nanoTime() + INTERVAL_AFTER_REFUSAL.toNanos();
            Thread look = new Thread(() -> look(identity), "millrace-address-watcher");
            look.setDaemon(true);
            look.start();
        }
        return identity.equals(abandoned.getAndSet(null));
    }

    private void look(String identity) {
        try {
            // One stray connection is no reason to leave a server that works.
            int strays = 0;
            while (strays < 2 && leadsElsewhere(identity)) {
                strays++;
            }
            abandoned.set(strays == 2 ? identity : null);
        } catch (SQLException e) {
            if (!MySqlErrors.isTransient(e)) {
                LOG.warn(
                        "{} refuses new connections, so a switchover would go unnoticed: {}", endpoint, e.getMessage());
                return;
            }
        }
        dueAt = System.nanoTime() + INTERVAL.toNanos();
    }

    private boolean leadsElsewhere(String identity) throws SQLException {
        try (Connection connection = endpoint.connect()) {
            return !ServerInfo.of(connection).identity().equals(identity);
        }
    }
}
