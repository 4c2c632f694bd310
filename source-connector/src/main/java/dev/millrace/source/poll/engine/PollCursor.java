package dev.millrace.source.poll.engine;

import java.math.BigDecimal;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A point in the order of tracking value and key. Only the server can compare keys.
 *
 * @param value a number, or a time in milliseconds; null, which sorts first, for a row that has none
 * @param isRow whether it lies just after a row, rather than before all rows with its value
 * @param cursor as it stands in an offset
 */
public record PollCursor(@Nullable BigDecimal value, boolean isRow, String cursor) {
    private static final Comparator<@Nullable BigDecimal> VALUES = Comparator.nullsFirst(Comparator.naturalOrder());

    /** Null is the start of the table. */
    static boolean hasLowerValue(@Nullable PollCursor a, @Nullable PollCursor b) {
        return b != null && (a == null || VALUES.compare(a.value, b.value) < 0);
    }

    /** Of two rows with one value, the first one given. */
    static @Nullable PollCursor earlier(@Nullable PollCursor a, @Nullable PollCursor b) {
        if (a == null || b == null) {
            return null;
        }
        return hasLowerValue(b, a) || (!b.isRow && !hasLowerValue(a, b)) ? b : a;
    }

    boolean isAfter(long millis) {
        return value != null && value.compareTo(BigDecimal.valueOf(millis)) > 0;
    }
}
