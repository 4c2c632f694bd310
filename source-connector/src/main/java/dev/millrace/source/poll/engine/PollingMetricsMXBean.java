package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.TroubledTablesMXBean;
import java.util.Map;

/** What a running task shows over JMX, by table or index. Counts begin at the task's start. */
public interface PollingMetricsMXBean extends TroubledTablesMXBean {
    Map<String, Long> getRecords();

    /** What the server sent, unchanged rows included. */
    Map<String, Long> getRowsRead();

    Map<String, Long> getPolls();

    Map<String, Long> getMilliSecondsSinceLastPoll();

    /** Those that have ended, loads included. */
    Map<String, Long> getPasses();

    /** For each pass that is under way. */
    Map<String, Long> getPassRowsRead();

    long getRetries();
}
