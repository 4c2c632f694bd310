package dev.millrace.sink;

import dev.millrace.sink.flow.SinkCounters;
import java.util.concurrent.TimeUnit;

/** Shows a tally over JMX. */
record SinkMetrics(SinkCounters tally) implements SinkMetricsMXBean {
    @Override
    public long getWritten() {
        return tally.written.sum();
    }

    @Override
    public long getCollapsed() {
        return tally.collapsed.sum();
    }

    @Override
    public long getStale() {
        return tally.stale.sum();
    }

    @Override
    public long getOvertaken() {
        return tally.overtaken.sum();
    }

    @Override
    public long getRetried() {
        return tally.retried.sum();
    }

    @Override
    public long getDeadLettered() {
        return tally.deadLettered.sum();
    }

    @Override
    public long getSwept() {
        return tally.swept.sum();
    }

    @Override
    public long getIndicesLost() {
        return tally.indicesLost.sum();
    }

    @Override
    public long getPausedPartitions() {
        return tally.pausedPartitions.get();
    }

    @Override
    public long getRejectedRows() {
        return tally.rejectedRows.get();
    }

    @Override
    public long getHeldSweeps() {
        return tally.heldSweeps.get();
    }

    @Override
    public long getContestedTables() {
        return tally.contestedTables.get();
    }

    @Override
    public long getBulks() {
        return tally.bulks.sum();
    }

    @Override
    public long getBulkMillis() {
        return TimeUnit.NANOSECONDS.toMillis(tally.bulkNanos.sum());
    }

    @Override
    public long getDelayMillis() {
        return tally.delayMillis.get();
    }

    @Override
    public long getBufferedBytes() {
        return tally.bufferedBytes.get();
    }
}
