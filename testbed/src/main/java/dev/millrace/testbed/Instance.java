package dev.millrace.testbed;

import java.time.Duration;

/** Where a server runs. Its port and its data outlast a kill. */
interface Instance {
    void launch();

    boolean isAlive();

    void kill();

    String log();

    Duration cpuTime();

    /** Kills the server and deletes its data. */
    void discard();
}
