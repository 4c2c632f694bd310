package dev.millrace.source.poll.engine;

import dev.millrace.core.MetricsBean;
import dev.millrace.core.Throttle;
import dev.millrace.source.emit.PassPacer;
import dev.millrace.source.emit.RecordEmitter;
import dev.millrace.source.emit.SinkWatcher;
import dev.millrace.source.emit.SourceRun;
import dev.millrace.source.emit.TaskThread;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a polling source. A background thread reads pages, and the task's thread makes records of them. */
public final class PollingRun extends SourceRun {
    private static final Logger LOG = LoggerFactory.getLogger(PollingRun.class);
    private static final int QUEUED_PAGES = 2;
    private static final int BATCH_RECORDS = 4_096;

    private final BlockingQueue<PollMessage> inbox = new ArrayBlockingQueue<>(QUEUED_PAGES);
    private final PageEmitter pages;
    private final MetricsBean bean;
    private final List<TaskThread> threads;
    private volatile @Nullable RuntimeException failure;

    public PollingRun(
            PollingSource source, Map<String, String> given, OffsetStorageReader offsets, Map<String, Object> kafka) {
        super(new RecordEmitter(source.kind().terms(), source.polling().emit), BATCH_RECORDS);
        PollingSettings settings = source.polling();
        String connector = given.getOrDefault("name", settings.topicPrefix());
        TaskShare share = TaskShare.of(given);
        PollPartitions partitions = new PollPartitions(source);
        PollingMetrics metrics = new PollingMetrics();
        pages = new PageEmitter(emitter, partitions, metrics);
        StoredTableList tableList = new StoredTableList(offsets, partitions, source);
        bean = new MetricsBean(source.kind().beanType(), connector, share.task(), metrics);
        PolledServer server = source.connect();
        Throttle loads = new Throttle(settings.loadRowsPerSecond);
        Throttle passes = new Throttle(settings.passRowsPerSecond);
        PassPacer pacer = new PassPacer(settings.passLagMillis, PollingRun::steadyMillis);
        var shared = new TablePoller.Shared(server, settings, loads, passes, pacer, inbox, metrics);
        String task = connector + "-" + share.task();
        PollLoop loop = new PollLoop(shared, share, tableList);
        threads = List.of(
                SinkWatcher.start(task, pacer, kafka, cause -> failure = cause),
                new TaskThread("millrace-poll-" + task, loop::run, server::abort, cause -> failure = cause));
    }

    static long steadyMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    /** Ends the reading thread if the task is stopping, since a request that a stop cut off is no outage. */
    static void requireRunning() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    @Override
    protected boolean admit(long waitMillis) throws InterruptedException {
        PollMessage message = inbox.poll(waitMillis, TimeUnit.MILLISECONDS);
        if (message != null) {
            pages.accept(message);
        }
        return message != null;
    }

    @Override
    protected void advance() {
        pages.advance(steadyMillis());
    }

    @Override
    protected boolean isIdle() {
        return pages.isIdle();
    }

    @Override
    protected @Nullable RuntimeException failure() {
        RuntimeException cause = failure; // Read this first, since the poll loop queues its last page before it fails.
        return inbox.isEmpty() ? cause : null;
    }

    @Override
    public void close() {
        threads.forEach(TaskThread::close);
        bean.close();
        emitter.rowsPerhapsTooLarge().forEach(LOG::warn);
    }
}
