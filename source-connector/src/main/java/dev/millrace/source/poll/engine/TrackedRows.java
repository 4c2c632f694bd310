package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.KeyedChange;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Rows in the order of a tracking value and a key. Its {@code toString} names them in the log. */
public interface TrackedRows {
    /** Finds the row that has {@code skip} rows after it, or null. Rows before {@code hint} need not count. */
    @Nullable
    PollCursor fromEnd(int skip, @Nullable PollCursor hint);

    /** Reads the page after a cursor, or the first page for null. */
    Page after(@Nullable PollCursor place, int maxRows);

    /** Returns the clock behind the tracking values, unless they are numbers. */
    Optional<Times> times();

    /** What the server adds to the look-back: the coarseness of its values, and its delay in showing a row. */
    long tickMillis();

    /** {@code end} is the cursor of the last row, or the one that was asked for if there is none. */
    record Page(List<KeyedChange> rows, @Nullable PollCursor end, boolean last) {}

    /** Tracking values that come from a clock. */
    interface Times {
        /** The lowest value that the server's clock has shown since that long ago, or is going to show. */
        long lowestSince(long millisAgo);

        /** By how much the writers' clock may be behind the server's, for want of a zone. */
        long zoneDoubtMillis();

        /** The cursor before all rows of this time or later. */
        PollCursor before(long millis);
    }
}
