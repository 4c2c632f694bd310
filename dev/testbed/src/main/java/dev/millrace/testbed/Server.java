package dev.millrace.testbed;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;

/** A real server on a loopback port. It ends on {@link #close()}, or with this JVM. */
public abstract class Server implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(5);

    private final Instance instance;
    private final int port;

    Server(Instance instance, int port) {
        this.instance = instance;
        this.port = port;
    }

    /** Throws a {@link TestbedException} unless the server is ready for work. */
    abstract void probe();

    public final String host() {
        return Machine.LOOPBACK;
    }

    public final int port() {
        return port;
    }

    /** Ends the server as a crash would, with SIGKILL. */
    public final void kill() {
        instance.kill();
    }

    /** Kills the server if it runs, starts it on the same port and data, and waits until it answers. */
    public final void restart() {
        instance.kill();
        instance.launch();
        try {
            Wait.upTo(START_LIMIT).untilNoProblem(this::obstacle);
        } catch (TestbedException e) {
            String reason = getClass().getSimpleName() + " did not start:\n" + Command.tail(log());
            close();
            throw new TestbedException(reason, e);
        }
    }

    private Optional<String> obstacle() {
        try {
            probe();
            return Optional.empty();
        } catch (TestbedException notReady) {
            if (!instance.isAlive()) {
                throw notReady;
            }
            return Optional.of(notReady.toString());
        }
    }

    final InetSocketAddress addressForPeers() {
        return instance.addressForPeers(port);
    }

    /** All that the server has logged. */
    public final String log() {
        return instance.log();
    }

    /** The processor time used since the last start. */
    public final double cpuSeconds() {
        return instance.cpuTime().toMillis() / 1000.0;
    }

    @Override
    public final void close() {
        instance.discard();
    }
}
