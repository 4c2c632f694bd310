package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.TroubledTables;
import dev.millrace.source.mysql.connection.TableId;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports the task's work in metrics and log lines. Only the task's thread writes, and any thread may read. */
public final class BinlogMetrics extends TroubledTables implements BinlogMetricsMXBean {
    private static final Logger LOG = LoggerFactory.getLogger(BinlogMetrics.class);
    /** Re-reads of keys are logged rarely, since a session with minimal row images causes one per statement. */
    private static final long KEYS_LOG_MILLIS = 60_000;

    private final LongSupplier contactMillis;
    private final Map<TableId, Long> records = new ConcurrentHashMap<>();
    private final Map<TableId, Progress> passes = new ConcurrentHashMap<>();
    private final Map<String, Long> passesByReason = new ConcurrentHashMap<>();
    private final Map<String, Long> keysByReason = new ConcurrentHashMap<>();
    private final Map<Cause, Long> keysLoggedAt = new HashMap<>();
    private volatile long commitMillis;

    public BinlogMetrics(LongSupplier contactMillis) {
        this.contactMillis = contactMillis;
        for (RereadReason reason : RereadReason.values()) {
            passesByReason.put(name(reason), 0L);
            keysByReason.put(name(reason), 0L);
        }
    }

    /** {@code millis} is by the worker's clock, or 0 if the server has nothing more to send. */
    void reachedCommit(long millis) {
        commitMillis = millis;
    }

    void emitted(TableId table, long count) {
        records.merge(table, count, Long::sum);
    }

    void keysQueued(TableId table, RereadReason reason, long count) {
        keysByReason.merge(name(reason), count, Long::sum);
        long now = System.currentTimeMillis();
        Cause cause = new Cause(table, reason);
        String message = "Reading {} rows of {} again, because {}";
        if (now - keysLoggedAt.getOrDefault(cause, 0L) >= KEYS_LOG_MILLIS) {
            keysLoggedAt.put(cause, now);
            LOG.info(message, count, table, reason.explanation());
        } else {
            LOG.debug(message, count, table, reason.explanation());
        }
    }

    void passBegan(TableId table, RereadReason reason) {
        LOG.info("Reading all of {}, because {}", table, reason.explanation());
        passesByReason.merge(name(reason), 1L, Long::sum);
        passes.put(table, new Progress(0, -1));
    }

    void chunkRead(TableId table, int rows, long expected) {
        passes.merge(table, new Progress(rows, expected), Progress::plus);
    }

    void passEnded(TableId table) {
        Progress progress = passes.remove(table);
        LOG.info("Finished reading {}, with {} rows in this run", table, progress == null ? 0 : progress.read);
    }

    void forgetPass(TableId table) {
        passes.remove(table);
    }

    @Override
    public long getMilliSecondsBehindSource() {
        long committed = commitMillis;
        return committed == 0 ? 0 : Math.max(0, System.currentTimeMillis() - committed);
    }

    @Override
    public long getMilliSecondsSinceLastContact() {
        return System.currentTimeMillis() - contactMillis.getAsLong();
    }

    @Override
    public Map<String, Long> getRecordsByTable() {
        return byName(records, count -> count);
    }

    @Override
    public Map<String, Long> getPassRowsReadByTable() {
        return byName(passes, Progress::read);
    }

    @Override
    public Map<String, Long> getPassRowsExpectedByTable() {
        return byName(passes, Progress::expected);
    }

    @Override
    public Map<String, Long> getPassesByReason() {
        return new TreeMap<>(passesByReason);
    }

    @Override
    public Map<String, Long> getKeysRereadByReason() {
        return new TreeMap<>(keysByReason);
    }

    private static <T> Map<String, Long> byName(Map<TableId, T> byTable, ToLongFunction<T> figure) {
        Map<String, Long> named = new TreeMap<>();
        byTable.forEach((table, value) -> named.put(table.toString(), figure.applyAsLong(value)));
        return named;
    }

    private static String name(RereadReason reason) {
        return reason.name().toLowerCase(Locale.ROOT);
    }

    private record Cause(TableId table, RereadReason reason) {}

    private record Progress(long read, long expected) {
        Progress plus(Progress chunk) {
            return new Progress(read + chunk.read, Math.max(expected, chunk.expected));
        }
    }
}
