package dev.millrace.source.emit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends a run that another worker may have overtaken.
 *
 * <p>While a worker stalls, as when it is frozen or its collector pauses, another may take its task over, begin a run
 * with higher seqs, and go away again. Connect lets the first task carry on, but the sink drops the records of an
 * overtaken run. So after a stall the task ends its run, puts the offsets back to what was stored before the stall,
 * gives Connect time to stop it, and only then begins a new run. Exactly-once mode needs none of this, because Kafka
 * fences the old task's producer.
 */
final class StallFence implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StallFence.class);
    private static final int CLOCK_CHECKS_PER_STALL = 4;

    private final SourceWorker worker;
    private final LongSupplier nanos;
    private final RewindableOffsets offsets;
    private final TaskThread watcher;
    private long checkedAt;
    private long stallEndedAt;
    private boolean stalledInThisRun;

    StallFence(SourceWorker worker, OffsetStorageReader store, LongSupplier nanos) {
        this.worker = worker;
        this.nanos = nanos;
        offsets = new RewindableOffsets(store);
        checkedAt = nanos.getAsLong();
        // The task's own thread cannot keep watch, since it may wait long for Kafka or be paused.
        watcher = new TaskThread("millrace-stalls", this::watch, () -> {}, unused -> {});
    }

    /** Returns the offsets from which the new run must start. */
    synchronized OffsetStorageReader beginRun() {
        checkClock();
        stalledInThisRun = false;
        return offsets;
    }

    /** Whether the run may send these records, which it has just made. If not, it must {@link #rewind}. */
    boolean allows(List<SourceRecord> records) {
        if (hasStalled()) {
            return false;
        }
        offsets.noteSent(records);
        return true;
    }

    /** Returns heartbeats that put the stored offsets back, in case a successor has moved them. */
    List<SourceRecord> rewind(EmittingTask.Run run) {
        LOG.warn(
                "The worker has stood still, and another may have run this task. It goes on in {} s from its stored offsets",
                worker.timeToRejoin().toSeconds());
        List<SourceRecord> heartbeats = new ArrayList<>();
        for (SourcePartition partition : offsets.rewind(run.firstOffsets())) {
            heartbeats.add(RecordEmitter.heartbeatOf(run.settings(), partition));
        }
        return run.settings().heartbeatMillis() > 0 ? heartbeats : List.of();
    }

    synchronized boolean mayBeginRun() {
        checkClock();
        return checkedAt - stallEndedAt >= worker.timeToRejoin().toNanos();
    }

    /** Connect calls this, on any thread, after it has stored offsets. */
    void committed() {
        offsets.refresh(this::hasStalled);
    }

    @Override
    public void close() {
        watcher.close();
    }

    private void watch() throws InterruptedException {
        while (true) {
            Thread.sleep(worker.shortestStall().toMillis() / CLOCK_CHECKS_PER_STALL);
            checkClock();
        }
    }

    /** Checks the clock first, since this thread may wake from a stall before the watcher does. */
    private synchronized boolean hasStalled() {
        checkClock();
        return stalledInThisRun;
    }

    private synchronized void checkClock() {
        long now = nanos.getAsLong();
        if (now - checkedAt >= worker.shortestStall().toNanos()) {
            stalledInThisRun = true;
            stallEndedAt = now;
        }
        checkedAt = now;
    }
}
