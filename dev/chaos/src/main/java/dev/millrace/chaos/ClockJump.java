package dev.millrace.chaos;

import java.time.Duration;
import java.util.List;

/**
 * The database's clock jumps and comes back, as the source sees it. The source numbers each run by that clock. Only the
 * sessions of its user are told another time, so the machine's clock stays as it is.
 */
record ClockJump(Strike strike) {
    private static final List<Duration> JUMPS =
            List.of(Duration.ofMinutes(5), Duration.ofDays(365), Duration.ofMinutes(-5), Duration.ofDays(-365));

    void run() {
        Duration jump = JUMPS.get(strike.random().nextInt(JUMPS.size()));
        boolean resets = strike.random().nextBoolean();
        strike.counters().excuseRound();
        strike.timeline().note("  the clock jumps by " + jump.toSeconds() + " s");
        // The server runs this for each new session, except those of administrators such as the writers.
        beginRunWith("SET timestamp = UNIX_TIMESTAMP() + " + jump.toSeconds(), false);
        strike.pass(8, 15);
        // Without the stored seq, nothing lifts the next run above one whose clock was ahead.
        strike.timeline().note("  the clock is right again" + (resets ? ", and the source's offsets are reset" : ""));
        beginRunWith("", resets);
    }

    private void beginRunWith(String sessionSetup, boolean resetsOffsets) {
        Connectors connectors = strike.connectors();
        connectors.stopSource();
        strike.databases().primary().run("SET GLOBAL init_connect = '" + sessionSetup + "'");
        if (resetsOffsets) {
            connectors.resetSourceOffsets();
        }
        connectors.resumeSource();
    }
}
