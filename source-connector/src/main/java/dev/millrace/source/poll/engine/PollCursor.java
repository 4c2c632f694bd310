package dev.millrace.source.poll.engine;

import java.math.BigDecimal;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A point in the order of tracking value and key. Only the server can compare keys.
 *
 * @param value a number, or a time in milliseconds. It is null, which sorts first, for a row that has none.
 * @param isRow whether the point lies just after a row, rather than before all rows with its value
 * @param cursor the text that an offset stores
 */
public record PollCursor(@Nullable BigDecimal value, boolean isRow, String cursor) {
    private static final Comparator<@Nullable BigDecimal> VALUES = Comparator.nullsFirst(Comparator.naturalOrder());

    /** A null cursor stands for the start of the table. */
    static boolean hasLowerValue(@Nullable PollCursor a, @Nullable PollCursor b) {
        return b != null && (a == null || VALUES.compare(a.value, b.value) < 0);
    }

    /** Returns the earlier cursor, or {@code a} if both are rows with one value. */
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
