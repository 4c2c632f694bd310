package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.poll.engine.PageReader.Doubt;
import java.util.Map;

/** Whether one table is in a pass, and when its next one is due. */
final class PassSchedule {
    private static final String LOAD = "load";
    private static final String PERIODIC = "periodic";
    /** A pass that comes early costs a hundred rows a second at most, on average. */
    private static final long EARLY_MILLIS_PER_ROW = 10;

    private static final long EARLIEST_MILLIS = 10_000;

    private final long intervalMillis;
    private String running;
    /** The rows of the running pass, or else of the last one. */
    private long rows;

    private long endedMillis;

    PassSchedule(StoredOffset stored, long intervalMillis) {
        this.intervalMillis = intervalMillis;
        running = stored.text(PollOffsets.PASS);
        rows = stored.number(PollOffsets.PASS_ROWS);
        endedMillis = stored.number(PollOffsets.PASS_ENDED);
        if (endedMillis == 0) {
            endedMillis = System.currentTimeMillis();
        }
    }

    boolean isRunning() {
        return !running.isEmpty();
    }

    boolean isLoading() {
        return running.equals(LOAD);
    }

    boolean isDue(Doubt doubt, long nowMillis) {
        long early = Math.max(EARLIEST_MILLIS, rows * EARLY_MILLIS_PER_ROW);
        long rest = doubt == Doubt.LIKELY ? Math.min(intervalMillis, early) : intervalMillis;
        return !isRunning() && intervalMillis > 0 && doubt != Doubt.NONE && nowMillis - endedMillis >= rest;
    }

    void begin(boolean isLoad) {
        running = isLoad ? LOAD : PERIODIC;
        rows = 0;
    }

    void count(int read) {
        rows += read;
    }

    void end(long nowMillis) {
        running = "";
        endedMillis = nowMillis;
    }

    long rows() {
        return rows;
    }

    void addTo(Map<String, Object> state) {
        state.put(PollOffsets.PASS, running);
        state.put(PollOffsets.PASS_ROWS, rows);
        state.put(PollOffsets.PASS_ENDED, endedMillis);
    }
}
