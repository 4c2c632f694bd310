package dev.millrace.source.emit;

import java.util.List;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/** A run whose background threads read, while the task's thread emits what they bring as far as memory allows. */
public abstract class SourceRun implements EmittingTask.Run {
    private static final long IDLE_WAIT_MILLIS = 200;
    private static final long BUSY_WAIT_MILLIS = 10;
    private static final long FULL_WAIT_MILLIS = 1;

    protected final RecordEmitter emitter;
    private final int batchRecords;

    protected SourceRun(RecordEmitter emitter, int batchRecords) {
        this.emitter = emitter;
        this.batchRecords = batchRecords;
    }

    /** Emits the next message of the reading threads. Returns false if none came in time. */
    protected abstract boolean admit(long waitMillis) throws InterruptedException;

    /** Sends the sweeps, offsets and heartbeats that are due. */
    protected abstract void advance();

    /** Whether the run has nothing to do but heartbeats until the next message comes. */
    protected abstract boolean isIdle();

    /** The exception that ended the reading, or null until all earlier messages have been emitted. */
    protected abstract @Nullable RuntimeException failure();

    @Override
    public final EmitSettings settings() {
        return emitter.settings();
    }

    @Override
    public final List<SourceRecord> poll(int mostChanges) throws InterruptedException {
        RuntimeException failure = failure();
        if (failure == null) {
            fill();
            advance();
        } else if (emitter.size() == 0) {
            throw failure;
        }
        if (emitter.size() == 0 && !emitter.hasRoom()) {
            Thread.sleep(FULL_WAIT_MILLIS);
        }
        return emitter.take(mostChanges);
    }

    private void fill() throws InterruptedException {
        long firstWait = isIdle() ? IDLE_WAIT_MILLIS : BUSY_WAIT_MILLIS;
        long wait = emitter.size() == 0 ? firstWait : 0;
        while (emitter.hasRoom() && emitter.size() < batchRecords && admit(wait)) {
            wait = 0;
        }
    }
}
