package dev.millrace.sink;

/** What a task has done since it started. docs/sink.md explains each figure. */
public interface SinkMetricsMXBean {
    long getWritten();

    long getCollapsed();

    long getStale();

    long getOvertaken();

    long getRetried();

    long getDeadLettered();

    long getSwept();

    long getIndicesLost();

    long getPausedPartitions();

    long getRejectedRows();

    long getHeldSweeps();

    long getContestedTables();

    long getBulks();

    long getBulkMillis();

    long getDelayMillis();

    long getBufferedBytes();
}
