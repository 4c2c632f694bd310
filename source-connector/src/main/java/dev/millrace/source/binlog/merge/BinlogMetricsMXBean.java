package dev.millrace.source.binlog.merge;

import dev.millrace.source.emit.TroubledTablesMXBean;
import java.util.Map;

/** What a running task shows over JMX. Counts begin at the task's start, and tables are named {@code db.table}. */
public interface BinlogMetricsMXBean extends TroubledTablesMXBean {
    /** The age of the last transaction emitted, by the server's clock; 0 once the server has nothing more. */
    long getMilliSecondsBehindSource();

    long getMilliSecondsSinceLastContact();

    Map<String, Long> getRecordsByTable();

    /** For each pass that is under way. */
    Map<String, Long> getPassRowsReadByTable();

    /** The server's estimate, or -1 where there is none. */
    Map<String, Long> getPassRowsExpectedByTable();

    Map<String, Long> getPassesByReason();

    Map<String, Long> getKeysRereadByReason();
}
