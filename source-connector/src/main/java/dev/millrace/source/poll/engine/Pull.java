package dev.millrace.source.poll.engine;

import dev.millrace.core.MetricsBean;
import dev.millrace.source.emit.Background;
import dev.millrace.source.emit.Emitter;
import dev.millrace.source.emit.Pump;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run: one thread reads pages, and the task's own makes records of them. */
final class Pull extends Pump {
    private static final Logger LOG = LoggerFactory.getLogger(Pull.class);
    private static final int QUEUED_PAGES = 2;
    private static final int BATCH_RECORDS = 4_096;

    private final BlockingQueue<Delivery> inbox = new ArrayBlockingQueue<>(QUEUED_PAGES);
    private final Relay relay;
    private final MetricsBean bean;
    private final Background thread;
    private volatile @Nullable RuntimeException failure;

    Pull(String connector, Plan plan, Share share, OffsetStorageReader offsets) {
        super(new Emitter(plan.flavor().terms(), plan.pull().emit), BATCH_RECORDS);
        PullSettings settings = plan.pull();
        Partitions partitions =
                new Partitions(settings.topicPrefix(), plan.flavor().noun());
        PullMetrics metrics = new PullMetrics();
        relay = new Relay(emitter, partitions, metrics);
        Roster roster = new Roster(offsets, partitions, plan);
        bean = new MetricsBean(plan.flavor().beanType(), connector, share.task(), metrics);
        Upstream upstream = plan.connect();
        Subject.Reading reading = new Subject.Reading(
                upstream,
                settings,
                new Throttle(0, settings.pageRows),
                new Throttle(settings.loadRowsPerSecond, settings.pageRows),
                new Throttle(settings.passRowsPerSecond, settings.pageRows),
                inbox::put,
                metrics);
        thread = new Background(
                "millrace-poll-" + connector + "-" + share.task(),
                new Reader(reading, share, roster)::run,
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
        Delivery delivery = inbox.poll(waitMillis, TimeUnit.MILLISECONDS);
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
