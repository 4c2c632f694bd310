package dev.millrace.sink.flow;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** What one task has done since it started. */
public final class SinkCounters {
    public final LongAdder written = new LongAdder();
    public final LongAdder collapsed = new LongAdder();
    public final LongAdder stale = new LongAdder();
    public final LongAdder overtaken = new LongAdder();
    public final LongAdder retried = new LongAdder();
    public final LongAdder deadLettered = new LongAdder();
    public final LongAdder swept = new LongAdder();
    public final LongAdder indicesLost = new LongAdder();
    public final LongAdder bulks = new LongAdder();
    public final LongAdder bulkNanos = new LongAdder();
    public final AtomicLong pausedPartitions = new AtomicLong();
    public final AtomicLong rejectedRows = new AtomicLong();
    public final AtomicLong heldSweeps = new AtomicLong();
    public final AtomicLong contestedTables = new AtomicLong();
    public final AtomicLong delayMillis = new AtomicLong();
    public final AtomicLong bufferedBytes = new AtomicLong();
}
