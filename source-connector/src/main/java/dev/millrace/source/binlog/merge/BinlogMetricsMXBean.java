package dev.millrace.source.binlog.merge;

import dev.millrace.source.emit.TroubledTablesMXBean;
import java.util.Map;

/** What a running task shows over JMX. Counts begin at the task's start, and tables are named {@code db.table}. */
public interface BinlogMetricsMXBean extends TroubledTablesMXBean {
    /** The age of the last emitted transaction by the server's clock, or 0 at the binlog's end. */
    long getMilliSecondsBehindSource();

    long getMilliSecondsSinceLastContact();

    Map<String, Long> getRecordsByTable();

    /** The rows read so far by each running pass. */
    Map<String, Long> getPassRowsReadByTable();

    /** The server's estimate of each running pass's rows, or -1 where it has none. */
    Map<String, Long> getPassRowsExpectedByTable();

    Map<String, Long> getPassesByReason();

    Map<String, Long> getKeysRereadByReason();
}
