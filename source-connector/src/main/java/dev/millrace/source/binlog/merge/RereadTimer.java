package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.change.RereadReason;

/** Spaces out the reads of one table. All times are milliseconds of a steady clock. */
final class RereadTimer {
    private static final long RETRY_MILLIS = 250;
    private static final long TROUBLED_RETRY_MILLIS = 2_000;
    private static final long FIRST_RECHECK_MILLIS = 50;
    private static final long LAST_RECHECK_MILLIS = 5_000;

    private static final int MAX_GROWTH = 64;

    private long retryAt = Long.MIN_VALUE;
    private long restedAt = Long.MIN_VALUE;
    private long recheckAt = Long.MIN_VALUE;
    private long recheckDelay;
    private long passBeganAt;
    private boolean passRecurs;

    /** Passes for an unlikely reason wait this many times the usual rest. */
    private int growth = 1;

    private long grownRestEndsAt = Long.MIN_VALUE;
    private long growthEndsAt = Long.MIN_VALUE;

    boolean mayRead(long now) {
        return now >= retryAt;
    }

    void retryLater(boolean isTroubled, long now) {
        retryAt = now + (isTroubled ? TROUBLED_RETRY_MILLIS : RETRY_MILLIS);
    }

    boolean mayBeginPass(RereadReason reason, long now) {
        return !reason.recurs() || now >= (reason.isUnlikely() ? grownRestEndsAt : restedAt);
    }

    void passBegan(RereadReason reason, long now) {
        passRecurs = reason.recurs();
        passBeganAt = now;
        if (reason.isUnlikely()) {
            growth = now < growthEndsAt ? Math.min(MAX_GROWTH, growth * 2) : 1;
        }
    }

    /**
     * The rest lasts at least as long as the pass did, so recurring passes take at most half of the time. For an unlikely
     * reason it doubles with each pass, until that reason has stayed away for two rests.
     */
    void passEnded(long leastRestMillis, long now) {
        if (passRecurs) {
            long rest = Math.max(leastRestMillis, now - passBeganAt);
            restedAt = now + rest;
            grownRestEndsAt = now + rest * growth;
            growthEndsAt = now + 2 * rest * growth;
        }
    }

    boolean mayRecheck(long now) {
        return now >= recheckAt;
    }

    void rechecked(boolean anyLeft, long now) {
        recheckDelay = anyLeft ? Math.min(LAST_RECHECK_MILLIS, recheckDelay * 2 + FIRST_RECHECK_MILLIS) : 0;
        recheckAt = now + recheckDelay;
    }
}
