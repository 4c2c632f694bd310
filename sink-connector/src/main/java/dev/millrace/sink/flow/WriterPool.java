package dev.millrace.sink.flow;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a schedule's jobs on threads of its own, so that nothing waits for the task's next call. */
public final class WriterPool implements WorkQueue, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(WriterPool.class);
    private static final int ADDRESSES_REMEMBERED = 20_000;
    private static final int WARNING_INTERVAL_MILLIS = 10_000;

    private final ReentrantLock lock = new ReentrantLock();
    private final Condition workCame = lock.newCondition();
    private final Condition progressed = lock.newCondition();
    private final SinkCounters tally;
    private final WriteScheduler schedule;
    private final BulkWriter courier;
    private final ExecutorService threads;
    private final long born = System.nanoTime();
    private volatile @Nullable Throwable failure;
    private volatile long quietUntil;

    public WriterPool(
            String name, BulkSettings limits, boolean keepsRejected, DocumentStore store, SinkCounters tally) {
        this.tally = tally;
        schedule = new WriteScheduler(limits, keepsRejected, tally, new Random());
        courier = new BulkWriter(store, tally, ADDRESSES_REMEMBERED);
        threads = Executors.newCachedThreadPool(work -> new Thread(work, "millrace-sink-" + name));
        for (int i = 0; i < limits.inFlight(); i++) {
            threads.execute(this::serve);
        }
    }

    @Override
    public void submit(List<? extends IndexWork> work) {
        locked(() -> {
            schedule.submit(work);
            tally.bufferedBytes.set(schedule.bytes());
            workCame.signal();
            return true;
        });
    }

    /** Whether the buffer has room, now or within the time given. */
    public boolean awaitRoom(Duration patience) {
        return await(schedule::hasRoom, patience);
    }

    /** Waits until all that was submitted is written or rejected, or waits for an index in trouble. */
    public void drain(Duration patience) {
        await(() -> schedule.flowingBytes() == 0, patience);
    }

    public void takeOver() {
        courier.takeOver();
    }

    /** Waits for the partitions' requests in flight, so that none lands after their next owner's. */
    public void revoke(Collection<TopicPartition> partitions, Duration patience) {
        locked(() -> {
            partitions.forEach(schedule::revoke);
            return await(() -> !schedule.fliesRevokedWork(), patience);
        });
    }

    @Override
    public List<RejectedRecord> takeRejections() {
        return locked(schedule::takeRejections);
    }

    @Override
    public long firstUnfinished(TopicPartition partition) {
        return locked(() -> schedule.firstUnfinished(partition));
    }

    @Override
    public long firstUnanswered(TopicPartition partition) {
        return locked(() -> schedule.firstUnanswered(partition));
    }

    @Override
    public Map<TopicPartition, PartitionTrouble> troubles() {
        return locked(schedule::troubles);
    }

    @Override
    public boolean isIdle() {
        return locked(schedule::isIdle);
    }

    public void throwIfFailed() {
        Throwable cause = failure;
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
            while (failure == null) {
                WorkBatch job = nextJob();
                List<WriteOutcome> outcomes = courier.run(job);
                report(job, outcomes);
                locked(() -> {
                    schedule.finish(job, outcomes, now());
                    tally.bufferedBytes.set(schedule.bytes());
                    progressed.signalAll();
                    return true;
                });
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            locked(() -> {
                failure = failure == null ? e : failure;
                progressed.signalAll();
                return true;
            });
        }
    }

    private WorkBatch nextJob() throws InterruptedException {
        lock.lockInterruptibly();
        try {
            while (true) {
                long now = now();
                WorkBatch job = schedule.take(now);
                if (job == null) {
                    workCame.await(schedule.nextDue() - now, TimeUnit.MILLISECONDS);
                    continue;
                }
                progressed.signalAll();
                if (schedule.nextDue() != Long.MAX_VALUE) {
                    workCame.signal(); // Another thread takes over the watch.
                }
                return job;
            }
        } finally {
            lock.unlock();
        }
    }

    private void report(WorkBatch job, List<WriteOutcome> outcomes) {
        WriteOutcome worst = outcomes.stream().reduce(WriteOutcome.DONE, WriteOutcome::orWorse);
        long changed = job.entries.get(0).work.receipt().changedMillis();
        if (worst.verdict() == WriteOutcome.Verdict.RETRY) {
            if (now() >= quietUntil) {
                quietUntil = now() + WARNING_INTERVAL_MILLIS;
                LOG.warn("Attempt {} failed and will be repeated. {}", job.failures + 1, worst.reason());
            }
        } else if (changed > 0) {
            tally.delayMillis.set(Math.max(0, System.currentTimeMillis() - changed));
        }
    }

    private boolean await(BooleanSupplier reached, Duration patience) {
        return locked(() -> {
            try {
                long left = patience.toNanos();
                while (!reached.getAsBoolean() && failure == null && left > 0) {
                    left = progressed.awaitNanos(left);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            return reached.getAsBoolean();
        });
    }

    private <T> T locked(Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    private long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - born);
    }
}
