package dev.millrace.testbed;

import java.net.InetSocketAddress;
import java.time.Duration;

/** Where a server runs. Its port and its data outlast a kill. */
interface Instance {
    void launch();

    boolean isAlive();

    void kill();

    String log();

    Duration cpuTime();

    /** Where another server finds this one, which listens on {@code port} of this machine. */
    default InetSocketAddress addressForPeers(int port) {
        return InetSocketAddress.createUnresolved(Machine.LOOPBACK, port);
    }

    /** Kills the server and deletes its data. */
    void discard();
}
