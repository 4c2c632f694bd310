package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.poll.engine.PageReader.Step;
import dev.millrace.source.poll.engine.TrackedRows.Page;
import dev.millrace.source.poll.engine.TrackedRows.Times;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Polls by a tracking value. It finds every row that becomes visible within the look-back after getting its value.
 *
 * <p>The <em>floor</em> is the cursor up to which all rows have been sent. A <em>deep</em> poll reads everything above
 * it, and sends the rows that differ from the last time. The floor then rises over the rows that have <em>settled</em>:
 * those seen longer ago than the look-back, or older by that much than the newest. Neither rule needs to know a time
 * zone. The server's clock only holds the floor down, so that a row from the future, or a clock set back, hides
 * nothing.
 */
public final class LookbackWindow {
    /** A number does not tell which rows are recent, so a first load looks back over this many. */
    static final int START_ROWS = 5_000;

    private static final Logger LOG = LoggerFactory.getLogger(LookbackWindow.class);
    /** Deep polls take a tenth of the time at most. The polls between them go on from the last row. */
    private static final int REST_PER_WORK = 9;

    private static final long AHEAD_MILLIS = 30 * 60_000;

    private final TrackedRows rows;
    private final @Nullable Times times;
    private final Lookback lookback;
    private final SentRows sent;
    private final Deque<Sighting> sightings = new ArrayDeque<>();
    private @Nullable PollCursor floor;
    /** Where the floor will be when this deep poll ends. */
    private @Nullable PollCursor target;

    private @Nullable PollCursor cursor;
    /** Where a first load may put the floor, should the rows above it be too many to remember. */
    private @Nullable PollCursor shortcut;

    private boolean deep;
    private long nextDeepAt = Long.MIN_VALUE;
    private long workMillis;
    private boolean missesRows;
    private boolean warnedOfFuture;

    public LookbackWindow(TrackedRows rows, Lookback lookback) {
        this.rows = rows;
        this.lookback = lookback;
        times = rows.times().orElse(null);
        sent = new SentRows(lookback.allowance());
    }

    /** Places the floor for a first load, low enough to catch the transactions that are open now. */
    public void beginLoad() {
        if (times == null) {
            floor = rows.fromEnd(START_ROWS, null);
            return;
        }
        PollCursor newest = rows.fromEnd(0, null);
        PollCursor tail = rows.fromEnd(lookback.minRows(), null);
        long clock = times.lowestSince(lookback.millis());
        floor = PollCursor.earlier(PollCursor.earlier(tail, times.before(clock)), lookbackFrom(newest));
        boolean isAtRest = newest != null && !newest.isAfter(clock - times.zoneDoubtMillis() - rows.tickMillis());
        shortcut = isAtRest ? tail : null;
        if (isAtRest) {
            // Many rows may share one value, as after the column was added. A pass can resume among them, while
            // a poll would begin again, so they are left to the pass.
            PollCursor tied = rows.fromEnd(START_ROWS, floor);
            floor = tied != null && !PollCursor.hasLowerValue(tied, newest) ? tail : floor;
        }
    }

    public void resume(@Nullable PollCursor stored) {
        floor = stored;
        missesRows = stored == null; // Polls see every row, but no longer know which were sent.
    }

    public @Nullable PollCursor floor() {
        return floor;
    }

    public void beginPoll() {
        long now = lookback.clock().getAsLong();
        if (now < nextDeepAt) {
            return;
        }
        PollCursor newest = fromEnd(0);
        PollCursor ceiling = ceiling(lookback.minRows() == 0 ? newest : fromEnd(lookback.minRows()));
        missesRows |= PollCursor.hasLowerValue(newest, floor);
        if (PollCursor.hasLowerValue(ceiling, floor)) {
            floor = ceiling;
        }
        PollCursor seen = seenBefore(now - lookback.millis() - rows.tickMillis());
        PollCursor older = lookbackFrom(newest);
        PollCursor settled = PollCursor.hasLowerValue(seen, older) ? older : seen;
        target = PollCursor.hasLowerValue(settled, floor) ? floor : PollCursor.earlier(ceiling, settled);
        cursor = floor;
        deep = true;
        sent.beginRound();
        workMillis = lookback.clock().getAsLong() - now;
    }

    public Step poll(int maxRows) {
        long start = lookback.clock().getAsLong();
        Page page = rows.after(cursor, maxRows);
        long now = lookback.clock().getAsLong();
        workMillis += now - start;
        cursor = page.end();
        boolean isAboveTarget = !deep || !PollCursor.hasLowerValue(cursor, target);
        List<KeyedChange> unsent = unsent(page.rows(), isAboveTarget);
        if (page.last()) {
            endPoll(now);
        } else if (shortcut != null && sent.hasOverflowed()) {
            floor = shortcut; // The load's pass is yet to come, and sends the rows between.
            target = shortcut;
            cursor = shortcut;
            shortcut = null;
        } else if (deep
                && target != null
                && (!isAboveTarget || (target.isRow() && !PollCursor.hasLowerValue(target, cursor)))) {
            floor = cursor;
        }
        return new Step(unsent, page.rows().size(), page.last());
    }

    public void beginPass() {
        sent.markAllUnsent();
        missesRows = false;
    }

    /** Returns the rows of a pass's page, less those that a poll has sent unchanged since the pass began. */
    public List<KeyedChange> unsentOfPass(List<KeyedChange> page) {
        return unsent(page, false);
    }

    /** Whether rows have gone that polls had seen. */
    public boolean missesRows() {
        return missesRows;
    }

    public void close() {
        sent.clear();
    }

    private @Nullable PollCursor fromEnd(int skip) {
        PollCursor near = rows.fromEnd(skip, floor);
        return near == null && floor != null ? rows.fromEnd(skip, null) : near;
    }

    private List<KeyedChange> unsent(List<KeyedChange> page, boolean keep) {
        return page.stream().filter(row -> sent.isUnsent(row, keep)).toList();
    }

    private void endPoll(long now) {
        if (cursor != null && (sightings.isEmpty() || !sightings.getLast().place.equals(cursor))) {
            sightings.add(new Sighting(cursor, now));
        }
        if (deep) {
            long rest = Math.min(lookback.millis(), workMillis * REST_PER_WORK);
            if (sent.hasOverflowed()) {
                LOG.warn("{} has more recent rows than lookback.max.rows, so some will be sent again", rows);
                rest = lookback.millis() + Math.min(lookback.millis(), rows.tickMillis());
            }
            missesRows |= sent.endRound() && floor == null && target == null;
            nextDeepAt = now + rest;
            floor = target;
            deep = false;
            shortcut = null;
        }
    }

    /** The floor stays under the latest rows, and under any value that the clock can still give. */
    private @Nullable PollCursor ceiling(@Nullable PollCursor tail) {
        if (times == null || tail == null) {
            return tail;
        }
        long clock = times.lowestSince(lookback.millis());
        if (!warnedOfFuture && tail.isAfter(clock + lookback.millis() + AHEAD_MILLIS)) {
            warnedOfFuture = true;
            LOG.warn(
                    "The latest rows of {} are ahead of the server's clock, so polls read them until it has passed"
                            + " them. If they are DATETIMEs of another zone than the server's, set datetime.timezone",
                    rows);
        }
        return PollCursor.earlier(tail, times.before(clock));
    }

    private @Nullable PollCursor lookbackFrom(@Nullable PollCursor newest) {
        if (times == null || newest == null || newest.value() == null) {
            return null;
        }
        return times.before(newest.value().longValue() - lookback.millis() - rows.tickMillis());
    }

    /** The last row of the latest poll that had ended by then. */
    private @Nullable PollCursor seenBefore(long millis) {
        Sighting latest = null;
        while (!sightings.isEmpty() && sightings.getFirst().millis <= millis) {
            latest = sightings.removeFirst();
        }
        if (latest == null) {
            return null;
        }
        sightings.addFirst(latest);
        return latest.place;
    }

    private record Sighting(PollCursor place, long millis) {}
}
