package dev.millrace.source.binlog.reread;

import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.table.RowImage;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The committed rows of a table from some cursor on.
 *
 * @param unsettled keys that an uncommitted transaction is changing
 * @param cursor where the next range begins
 */
record SelectedRange(
        List<RowImage> rows,
        List<RowKey> unsettled,
        @Nullable String cursor,
        End end) {
    /** Why the rows end where they do. */
    enum End {
        /** They reached a limit of rows or of bytes. */
        LIMIT,
        /** They reached the cursor up to which they were asked for. */
        BOUND,
        TABLE
    }

    boolean reachesBound() {
        return end == End.BOUND;
    }

    long bytes() {
        return rows.stream().mapToLong(RowImage::bytes).sum();
    }

    /** {@code next} must begin at this range's cursor. */
    SelectedRange followedBy(SelectedRange next) {
        return new SelectedRange(concat(rows, next.rows), concat(unsettled, next.unsettled), next.cursor, next.end);
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
