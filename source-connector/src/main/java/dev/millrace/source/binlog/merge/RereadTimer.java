package dev.millrace.source.binlog.merge;

import dev.millrace.core.Throttle;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.mysql.connection.TableId;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** Says when a read may go out: the throttle, the rest between passes, and the pauses before trying again. */
final class RereadTimer {
    private static final long RETRY_MILLIS = 250;
    private static final long LOCKED_RETRY_MILLIS = 2_000;
    private static final long FIRST_RECHECK_MILLIS = 50;
    private static final long LAST_RECHECK_MILLIS = 5_000;

    private final RereadSettings settings;
    private final LongSupplier millis;
    private final Map<TableId, Times> byTable = new HashMap<>();
    private final Throttle throttle;
    private long chunkAskedAt;

    RereadTimer(RereadSettings settings, LongSupplier millis) {
        this.settings = settings;
        this.millis = millis;
        throttle = new Throttle(settings.rowsPerSecond());
    }

    boolean mayRead(TableId table) {
        return millis.getAsLong() >= of(table).retryAt;
    }

    void retryLater(TableId table) {
        of(table).retryAt = millis.getAsLong() + RETRY_MILLIS;
    }

    void retryAfterLock(TableId table) {
        of(table).retryAt = millis.getAsLong() + LOCKED_RETRY_MILLIS;
    }

    boolean mayReadChunk() {
        return millis.getAsLong() >= throttle.readyAt();
    }

    int askForChunk() {
        chunkAskedAt = millis.getAsLong();
        return throttle.batch(settings.chunkRows());
    }

    void chunkRead(int rows) {
        throttle.count(rows, chunkAskedAt);
    }

    boolean mayBeginPass(TableId table, RereadReason reason) {
        return !reason.recurs() || millis.getAsLong() >= of(table).restedAt;
    }

    void passBegan(TableId table, RereadReason reason) {
        Times times = of(table);
        times.recurring = reason.recurs();
        times.passBeganAt = millis.getAsLong();
    }

    /** However often traffic asks for passes, they take at most half of the time. */
    void passEnded(TableId table) {
        Times times = of(table);
        if (times.recurring) {
            long now = millis.getAsLong();
            times.restedAt = now + Math.max(settings.restMillis(), now - times.passBeganAt);
        }
    }

    boolean mayRecheck(TableId table) {
        return millis.getAsLong() >= of(table).recheckAt;
    }

    void rechecked(TableId table, boolean anyLeft) {
        Times times = of(table);
        times.recheckDelay = anyLeft ? Math.min(LAST_RECHECK_MILLIS, times.recheckDelay * 2 + FIRST_RECHECK_MILLIS) : 0;
        times.recheckAt = millis.getAsLong() + times.recheckDelay;
    }

    void forget(TableId table) {
        byTable.remove(table);
    }

    private Times of(TableId table) {
        return byTable.computeIfAbsent(table, unused -> new Times());
    }

    private static final class Times {
        long retryAt = Long.MIN_VALUE;
        long restedAt = Long.MIN_VALUE;
        long recheckAt = Long.MIN_VALUE;
        long recheckDelay;
        long passBeganAt;
        boolean recurring;
    }
}
