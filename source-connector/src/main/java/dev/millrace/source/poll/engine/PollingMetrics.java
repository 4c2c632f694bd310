package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.TroubledTables;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The counters behind {@link PollingMetricsMXBean}. Any thread may write and read them. */
final class PollingMetrics extends TroubledTables implements PollingMetricsMXBean {
    private final Map<String, Long> records = new ConcurrentHashMap<>();
    private final Map<String, Long> rowsRead = new ConcurrentHashMap<>();
    private final Map<String, Long> polls = new ConcurrentHashMap<>();
    private final Map<String, Long> polledAt = new ConcurrentHashMap<>();
    private final Map<String, Long> passes = new ConcurrentHashMap<>();
    private final Map<String, Long> passRows = new ConcurrentHashMap<>();
    private final AtomicLong retries = new AtomicLong();

    void emitted(String name, long count) {
        records.merge(name, count, Long::sum);
    }

    void read(String name, long count) {
        rowsRead.merge(name, count, Long::sum);
    }

    void polled(String name) {
        polls.merge(name, 1L, Long::sum);
        polledAt.put(name, PollingRun.steadyMillis());
    }

    /** {@code count} is null while no pass runs. */
    void passRows(String name, @Nullable Long count) {
        passRows.compute(name, (unused, old) -> count);
    }

    void passEnded(String name) {
        passes.merge(name, 1L, Long::sum);
    }

    void retried() {
        retries.incrementAndGet();
    }

    void forget(String name) {
        List.of(records, rowsRead, polls, polledAt, passes, passRows).forEach(byName -> byName.remove(name));
    }

    @Override
    public Map<String, Long> getRecords() {
        return new TreeMap<>(records);
    }

    @Override
    public Map<String, Long> getRowsRead() {
        return new TreeMap<>(rowsRead);
    }

    @Override
    public Map<String, Long> getPolls() {
        return new TreeMap<>(polls);
    }

    @Override
    public Map<String, Long> getMilliSecondsSinceLastPoll() {
        Map<String, Long> ages = new TreeMap<>(polledAt);
        ages.replaceAll((name, then) -> PollingRun.steadyMillis() - then);
        return ages;
    }

    @Override
    public Map<String, Long> getPasses() {
        return new TreeMap<>(passes);
    }

    @Override
    public Map<String, Long> getPassRowsRead() {
        return new TreeMap<>(passRows);
    }

    @Override
    public long getRetries() {
        return retries.get();
    }
}
