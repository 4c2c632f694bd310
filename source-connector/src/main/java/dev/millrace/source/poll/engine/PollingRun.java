package dev.millrace.source.poll.engine;

import dev.millrace.core.MetricsBean;
import dev.millrace.core.Throttle;
import dev.millrace.source.emit.RecordEmitter;
import dev.millrace.source.emit.SourceRun;
import dev.millrace.source.emit.TaskThread;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run: one thread reads pages, and the task's own makes records of them. */
final class PollingRun extends SourceRun {
    private static final Logger LOG = LoggerFactory.getLogger(PollingRun.class);
    private static final int QUEUED_PAGES = 2;
    private static final int BATCH_RECORDS = 4_096;

    private final BlockingQueue<PollMessage> inbox = new ArrayBlockingQueue<>(QUEUED_PAGES);
    private final PageEmitter relay;
    private final MetricsBean bean;
    private final TaskThread thread;
    private volatile @Nullable RuntimeException failure;

    PollingRun(String connector, PollingSource plan, TaskShare share, OffsetStorageReader offsets) {
        super(new RecordEmitter(plan.flavor().terms(), plan.pull().emit), BATCH_RECORDS);
        PollingSettings settings = plan.pull();
        PollPartitions partitions =
                new PollPartitions(settings.topicPrefix(), plan.flavor().noun());
        PollingMetrics metrics = new PollingMetrics();
        relay = new PageEmitter(emitter, partitions, metrics);
        StoredTableList roster = new StoredTableList(offsets, partitions, plan);
        bean = new MetricsBean(plan.flavor().beanType(), connector, share.task(), metrics);
        PolledServer upstream = plan.connect();
        TablePoller.Reading reading = new TablePoller.Reading(
                upstream,
                settings,
                new Throttle(0),
                new Throttle(settings.loadRowsPerSecond),
                new Throttle(settings.passRowsPerSecond),
                inbox::put,
                metrics);
        thread = new TaskThread(
                "millrace-poll-" + connector + "-" + share.task(),
                new PollLoop(reading, share, roster)::run,
                upstream::abort,
                cause -> failure = cause);
    }

    static long steadyMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    /** On the reading thread. A stop cuts its request off, which is no outage. */
    static void requireRunning() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    @Override
    protected boolean admit(long waitMillis) throws InterruptedException {
        PollMessage delivery = inbox.poll(waitMillis, TimeUnit.MILLISECONDS);
        if (delivery != null) {
            relay.accept(delivery);
        }
        return delivery != null;
    }

    @Override
    protected void advance() {
        relay.advance(steadyMillis());
    }

    @Override
    protected boolean isIdle() {
        return relay.isIdle();
    }

    @Override
    protected @Nullable RuntimeException failure() {
        RuntimeException cause = failure; // First, since the reader delivers before it fails.
        return inbox.isEmpty() ? cause : null;
    }

    @Override
    public void close() {
        thread.close();
        bean.close();
        emitter.rowsPerhapsTooLarge().forEach(LOG::warn);
    }
}
