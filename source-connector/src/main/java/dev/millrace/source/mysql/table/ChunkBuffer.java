package dev.millrace.source.mysql.table;

import java.util.ArrayList;
import java.util.List;

/** Collects the rows of one read, up to a limit in bytes. */
final class ChunkBuffer {
    /** Discarded rows still cross the network, so a query asks for at most this many times the rows so far. */
    private static final int GROWTH = 32;

    private final List<RowImage> rows = new ArrayList<>();
    private final long maxBytes;
    private long bytes;

    ChunkBuffer(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    List<RowImage> rows() {
        return rows;
    }

    /** Adds the row even if that exceeds the limit, and returns whether there is room for another. */
    boolean add(RowImage row) {
        rows.add(row);
        bytes += row.bytes();
        return !isFull();
    }

    /** Keeps only the first rows. */
    void cutTo(int count) {
        while (rows.size() > count) {
            bytes -= rows.remove(rows.size() - 1).bytes();
        }
    }

    long bytes() {
        return bytes;
    }

    boolean isFull() {
        return !rows.isEmpty() && bytes >= maxBytes;
    }

    /** Estimates from the rows so far how many to ask for next. Returns 0 if another query is not worth it. */
    int room(int asked) {
        long byGrowth = Math.max(1, (long) asked * GROWTH);
        long byBytes = rows.isEmpty() ? byGrowth : (maxBytes - bytes) / Math.max(1, bytes / rows.size());
        boolean worthAQuery = byBytes > asked / GROWTH;
        return worthAQuery ? (int) Math.min(Integer.MAX_VALUE, Math.min(byGrowth, byBytes)) : 0;
    }
}
