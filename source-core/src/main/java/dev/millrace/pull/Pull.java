package dev.millrace.pull;

import dev.millrace.core.MetricsBean;
import dev.millrace.emit.Background;
import dev.millrace.emit.EmitSettings;
import dev.millrace.emit.Emitter;
import dev.millrace.emit.EmittingTask;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run: one thread reads pages, and the task's own makes records of them. */
final class Pull implements EmittingTask.Run {
    private static final Logger LOG = LoggerFactory.getLogger(Pull.class);
    private static final int QUEUED_PAGES = 2;
    private static final int BATCH_RECORDS = 4_096;
    private static final long IDLE_WAIT_MILLIS = 200;
    private static final long BUSY_WAIT_MILLIS = 10;
    private static final long FULL_WAIT_MILLIS = 1;

    private final BlockingQueue<Delivery> inbox = new ArrayBlockingQueue<>(QUEUED_PAGES);
    private final Emitter emitter;
    private final Relay relay;
    private final EmitSettings emit;
    private final MetricsBean bean;
    private final Background thread;
    private volatile @Nullable RuntimeException failure;

    Pull(String connector, Plan plan, Share share, OffsetStorageReader offsets) {
        PullSettings settings = plan.pull();
        Partitions partitions =
                new Partitions(settings.topicPrefix(), plan.flavor().noun());
        PullMetrics metrics = new PullMetrics();
        emitter = new Emitter(plan.flavor().terms(), settings.emit);
        relay = new Relay(emitter, settings.emit, partitions, metrics);
        Roster roster = new Roster(offsets, partitions, plan.selection());
        emit = settings.emit;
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
    public EmitSettings settings() {
        return emit;
    }

    @Override
    public List<SourceRecord> poll() throws InterruptedException {
        RuntimeException cause = failure;
        if (cause != null && inbox.isEmpty()) {
            throw cause; // What came before it has gone out.
        }
        long wait = relay.isIdle() ? IDLE_WAIT_MILLIS : BUSY_WAIT_MILLIS;
        while (emitter.hasRoom() && emitter.size() < BATCH_RECORDS) {
            Delivery delivery = inbox.poll(wait, TimeUnit.MILLISECONDS);
            if (delivery == null) {
                break;
            }
            relay.accept(delivery);
            wait = 0;
        }
        List<SourceRecord> records = relay.drain(steadyMillis());
        if (records.isEmpty() && !emitter.hasRoom()) {
            Thread.sleep(FULL_WAIT_MILLIS);
        }
        return records;
    }

    @Override
    public void close() {
        thread.close();
        bean.close();
        emitter.rowsPerhapsTooLarge().forEach(LOG::warn);
    }
}
