package dev.millrace.sink.flow;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that take batches from the scheduler and write them, so that nothing waits for the task's next call. */
public final class WriterPool implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WriterPool.class);
    private static final int LOCATIONS_CACHED = 20_000;
    private static final int WARNING_INTERVAL_MILLIS = 10_000;

    // Each signal is cleared before the scheduler is asked, so a change that comes later always ends the wait.
    private final Semaphore workSignal = new Semaphore(0);
    private final Semaphore progressSignal = new Semaphore(0);

    private final WriteScheduler scheduler;
    private final BulkWriter writer;
    private final WriteFence fence;
    private final SinkMetrics metrics;
    private final ExecutorService threads;
    private final long startNanos = System.nanoTime();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile long quietUntil;

    public WriterPool(
            String name,
            int size,
            WriteScheduler scheduler,
            DocumentStore store,
            WriteFence fence,
            SinkMetrics metrics) {
        this.scheduler = scheduler;
        this.fence = fence;
        this.metrics = metrics;
        writer = new BulkWriter(store, metrics, LOCATIONS_CACHED);
        scheduler.onSubmit(workSignal::release);
        threads = Executors.newCachedThreadPool(work -> new Thread(work, "millrace-sink-" + name));
        for (int i = 0; i < size; i++) {
            threads.execute(this::serve);
        }
    }

    /** Waits until the scheduler meets the condition, a thread has failed or the time is up. Returns the condition. */
    public boolean await(BooleanSupplier condition, Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            do {
                progressSignal.drainPermits();
            } while (!condition.getAsBoolean()
                    && failure.get() == null
                    && System.nanoTime() - deadline < 0
                    && progressSignal.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return condition.getAsBoolean();
    }

    /** New partitions have come to this task, and their last owner may have moved their rows a moment ago. */
    public void forgetRowLocations() {
        writer.forgetRecentWrites();
    }

    public void throwIfFailed() {
        Throwable cause = failure.get();
        if (cause != null) {
            throw new ConnectException(cause.getMessage(), cause);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private void serve() {
        try {
            while (failure.get() == null && !Thread.interrupted()) {
                workSignal.drainPermits();
                WorkBatch batch = scheduler.take(now());
                if (batch == null) {
                    workSignal.tryAcquire(Math.max(0, scheduler.nextDue()) - now(), TimeUnit.MILLISECONDS);
                } else {
                    run(batch);
                }
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
            progressSignal.release();
        }
    }

    private void run(WorkBatch batch) {
        progressSignal.release();
        if (scheduler.nextDue() != Long.MAX_VALUE) {
            workSignal.release(); // Another thread must wait for the next batch while this one is busy.
        }
        List<WriteOutcome> outcomes = writer.run(batch, fence.permit(batch::isRevoked));
        WriteOutcome worst = WriteOutcome.worstOf(outcomes);
        long changedMillis = batch.entries().get(0).work.recordRef().changedMillis();
        if (worst.verdict() != WriteOutcome.Verdict.RETRY && changedMillis > 0) {
            metrics.set(SinkMetric.DELAY_MILLIS, Math.max(0, System.currentTimeMillis() - changedMillis));
        } else if (worst.verdict() == WriteOutcome.Verdict.RETRY && now() >= quietUntil) {
            quietUntil = now() + WARNING_INTERVAL_MILLIS;
            LOG.warn("Attempt {} failed and will be repeated. {}", batch.failures() + 1, worst.reason());
        }
        scheduler.finish(batch, outcomes, now());
        progressSignal.release();
    }

    private long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
    }
}
