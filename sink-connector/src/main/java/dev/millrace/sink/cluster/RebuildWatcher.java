package dev.millrace.sink.cluster;

import dev.millrace.elasticsearch.SearchException;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.SinkMetric;
import dev.millrace.sink.flow.SinkMetrics;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.mapping.IndexChanges;
import dev.millrace.sink.mapping.IndexMeta;
import dev.millrace.sink.rebuild.IndexAdmin;
import dev.millrace.sink.rebuild.IndexGenerations;
import dev.millrace.sink.rebuild.IndexRebuild;
import dev.millrace.sink.rebuild.IndexReconciler;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the task's rebuilds forward on a thread of its own, since one may be due when no record arrives, and says what
 * each waits for. It is thread-safe.
 */
final class RebuildWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RebuildWatcher.class);
    private static final long SHORTEST_REST_MILLIS = 500;
    private static final long QUIET_REST_MILLIS = 10_000;
    private static final long LONGEST_REST_MILLIS = 60_000;
    /** A look costs the cluster a refresh and a search, so the rest is this many times as long. */
    private static final int REST_FACTOR = 5;

    private final IndexAdmin admin;
    private final Function<List<BulkAction>, List<WriteOutcome>> bulks;
    private final SinkMetrics metrics;
    private final Map<String, Watch> watches = new ConcurrentHashMap<>();
    private final AtomicInteger checks = new AtomicInteger();
    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(
            1, work -> new Thread(work, "millrace-sink-rebuilds"), new ThreadPoolExecutor.DiscardPolicy());

    private static final class Watch {
        final IndexRebuild rebuild;
        final IndexState state;
        volatile Runnable examine;
        volatile String notice = "";
        long restedMillis;

        Watch(IndexRebuild rebuild, IndexState state, Runnable examine) {
            this.rebuild = rebuild;
            this.state = state;
            this.examine = examine;
        }

        String problem() {
            IndexState.Successor successor = state.successor;
            if (!notice.isEmpty()) {
                return notice;
            }
            return successor != null
                    ? successor.name() + " is being built."
                    : state.misfits.values().stream().findFirst().orElse("");
        }
    }

    RebuildWatcher(IndexAdmin admin, Function<List<BulkAction>, List<WriteOutcome>> bulks, SinkMetrics metrics) {
        this.admin = admin;
        this.bulks = bulks;
        this.metrics = metrics;
    }

    /** Watches an index until it is settled. {@code examine} brings {@code state} up to date, whose lock the caller holds. */
    void watch(String name, IndexState state, Runnable examine) {
        Watch watch = watches.get(name);
        if (watch == null || watch.state != state) {
            Watch begun = new Watch(new IndexRebuild(admin, bulks, name), state, examine);
            watches.put(name, begun);
            later(() -> look(name, begun), 0);
        } else {
            watch.examine = examine;
        }
    }

    /** Runs a check in the background, and again for as long as the cluster is away. */
    void inBackground(Runnable check) {
        checks.incrementAndGet();
        later(
                () -> {
                    runCheck(check, true);
                    checks.decrementAndGet();
                },
                0);
    }

    /** Swaps a new, empty index for a generation, so that no later swap deletes an index that is being searched. */
    void moveBehindAlias(String name) {
        try {
            IndexGenerations index = IndexGenerations.read(admin, name);
            if (index != null
                    && index.successor() == null
                    && index.live().name().equals(name)) {
                IndexReconciler reconciler = new IndexReconciler(admin);
                IndexMeta meta = index.live().meta();
                reconciler.begin(index, meta, List.of());
                reconciler.createSuccessor(index, IndexChanges.NONE, meta);
                new IndexRebuild(admin, bulks, name).advance(false);
            }
        } catch (SearchException e) {
            LOG.warn("Index {} could not be put behind an alias yet. {}", name, e.getMessage());
        }
    }

    boolean isBusy() {
        return checks.get() > 0 || !watches.isEmpty();
    }

    Map<String, String> noticesByTopic() {
        Map<String, String> notices = new HashMap<>();
        long outdated = 0;
        for (Watch watch : watches.values()) {
            String problem = watch.problem();
            if (!problem.isEmpty()) {
                outdated++;
                watch.state.topics.forEach(
                        topic -> notices.merge(topic, problem, BinaryOperator.minBy(Comparator.naturalOrder())));
            }
        }
        metrics.set(SinkMetric.OUTDATED_INDICES, outdated);
        return notices;
    }

    /** A swap that is under way gets a moment to end, since it would otherwise leave the index blocked for a while. */
    @Override
    public void close() {
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        thread.getQueue().clear();
        thread.shutdown();
        try {
            thread.awaitTermination(2, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        thread.shutdownNow();
    }

    private void look(String name, Watch watch) {
        long began = System.nanoTime();
        long rest = SHORTEST_REST_MILLIS;
        try {
            watch.notice = watch.rebuild.advance(false);
            watch.restedMillis = 0;
        } catch (RuntimeException e) {
            LOG.debug("The rebuild of {} cannot go on for now", name, e);
            watch.restedMillis = Math.min(QUIET_REST_MILLIS, 2 * watch.restedMillis + SHORTEST_REST_MILLIS);
            rest = watch.restedMillis;
            // A race with another task passes at once, and is no news.
            if (!isPassing(e) || rest == QUIET_REST_MILLIS) {
                watch.notice = "Index " + name + " cannot be rebuilt, and stays as it is. " + e.getMessage()
                        + " Mend that, and the rebuild goes on.";
            }
        }
        runCheck(watch.examine, false);
        synchronized (watch.state) {
            if (watches.get(name) != watch || (!watch.state.isUnsettled && watch.state.misfits.isEmpty())) {
                watches.remove(name, watch);
                return;
            }
        }
        long worked = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
        long due = Math.min(LONGEST_REST_MILLIS, Math.max(rest, REST_FACTOR * worked));
        restWhileQuiet(name, watch, due, QUIET_REST_MILLIS);
    }

    /** An index that only waits for its predecessor's deletion is left alone for longer, until a new rebuild begins. */
    private void restWhileQuiet(String name, Watch watch, long millis, long quietMillis) {
        later(
                () -> {
                    if (quietMillis > 0 && watch.state.revision == 0 && watch.notice.isEmpty()) {
                        restWhileQuiet(name, watch, SHORTEST_REST_MILLIS, quietMillis - millis);
                    } else {
                        look(name, watch);
                    }
                },
                millis);
    }

    private void runCheck(Runnable check, boolean repeats) {
        try {
            check.run();
        } catch (RuntimeException e) {
            // The next write meets the same failure, and reports it.
            LOG.debug("An index could not be examined", e);
            if (repeats && isPassing(e)) {
                later(() -> runCheck(check, true), QUIET_REST_MILLIS);
            }
        }
    }

    private static boolean isPassing(RuntimeException failure) {
        return failure instanceof SearchException search
                ? search.isRetriable()
                : failure instanceof RequestFailedException request
                        && request.outcome().verdict() == WriteOutcome.Verdict.RETRY;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The work catches its own failures.
    private void later(Runnable work, long millis) {
        thread.schedule(work, millis, TimeUnit.MILLISECONDS);
    }
}
