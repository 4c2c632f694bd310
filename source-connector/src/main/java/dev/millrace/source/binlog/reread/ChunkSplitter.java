package dev.millrace.source.binlog.reread;

import dev.millrace.source.mysql.table.Relation;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Decides into how many ranges a chunk is split, to be selected at once, and how long they are. It takes one more
 * connection whenever the task had to wait for the last chunk, and one less when the chunk waited for the task.
 */
final class ChunkSplitter {
    /** A chunk that came this quickly would gain less from a split than the split costs. */
    private static final long QUICK_MILLIS = 10;
    /** Rows that come faster than this keep the task's thread busy, so further connections would only add work. */
    private static final int ENOUGH_ROWS_PER_MILLI = 200;
    /** The task was waiting for a chunk if it asked for the next one within this part of the time that it took. */
    private static final int PROMPT_PART = 8;
    /** With fewer rows to a range, the rows are so large that several ranges would burden the heap. */
    private static final int MIN_RANGE_ROWS = 16;

    private static final int MAX_GROWTH = 8;
    private static final long REST_AFTER_FAILURE_MILLIS = 60_000;

    private final int maxRanges;
    private final int selectRows;
    /** How many rows of each table are likely to fill three quarters of a read's memory. */
    private final Map<Relation, Long> fittingRows = new WeakHashMap<>();

    private int ranges = 1;
    private long readMillis;
    private long readRows;
    private long idleMillis;
    private long restsUntil = Long.MIN_VALUE;

    /**
     * @param rows the length of each range
     * @param maxRows the most rows in one SELECT, which leaves a range room for rows that are inserted meanwhile
     */
    record Split(int ranges, int rows, int maxRows) {}

    ChunkSplitter(int maxRanges, int selectRows) {
        this.maxRanges = maxRanges;
        this.selectRows = selectRows;
    }

    /** Counts time in which no read was asked for. */
    void idled(long millis) {
        idleMillis += millis;
    }

    /** All ranges together give at most {@code maxRows}. */
    Split split(Relation table, int maxRows, long now) {
        if (now < restsUntil) {
            ranges = 1;
        } else if (idleMillis > readMillis || readRows > readMillis * ENOUGH_ROWS_PER_MILLI) {
            ranges = Math.max(1, ranges - 1);
        } else if (readMillis >= QUICK_MILLIS && idleMillis * PROMPT_PART < readMillis) {
            ranges = Math.min(maxRanges, ranges + 1);
        }
        int most = Math.min(selectRows, maxRows / ranges);
        int rows = (int) Math.min(most - most / 8, fittingRows.getOrDefault(table, 0L));
        return ranges > 1 && rows >= MIN_RANGE_ROWS ? new Split(ranges, rows, most) : whole(maxRows);
    }

    Split whole(int maxRows) {
        int rows = Math.min(selectRows, maxRows);
        return new Split(1, rows, rows);
    }

    /** Learns what so many of a table's rows weighed. */
    void weighed(Relation table, int rows, long bytes) {
        long fitting = RereadQuery.MAX_BYTES * 3 / 4 * rows / Math.max(1, bytes);
        fittingRows.put(table, Math.min(fitting, (long) MAX_GROWTH * rows));
    }

    /** Learns how long a whole chunk took. */
    void timed(int rows, long millis) {
        readRows = rows;
        readMillis = millis;
        idleMillis = 0;
    }

    /** A further connection has failed, as when the user may not have so many. */
    void rest(long now) {
        restsUntil = now + REST_AFTER_FAILURE_MILLIS;
    }
}
