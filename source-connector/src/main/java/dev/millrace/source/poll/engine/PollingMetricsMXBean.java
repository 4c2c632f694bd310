package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.TroubledTablesMXBean;
import java.util.Map;

/** What a running task shows over JMX, by table or index. Counts begin at the task's start. */
public interface PollingMetricsMXBean extends TroubledTablesMXBean {
    Map<String, Long> getRecords();

    /** The rows that the server sent, unchanged ones included. */
    Map<String, Long> getRowsRead();

    Map<String, Long> getPolls();

    Map<String, Long> getMilliSecondsSinceLastPoll();

    /** The passes that have ended, loads included. */
    Map<String, Long> getPasses();

    /** The rows read so far by each pass that is running. */
    Map<String, Long> getPassRowsRead();

    long getRetries();
}
