package dev.millrace.source.mysql.table;

import java.util.ArrayList;
import java.util.List;

/** The rows that one read has gathered, against its limit in bytes. */
final class ChunkBuffer {
    /** Rows asked for and then discarded still cross the network, so each query asks for at most this many times more. */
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

    /** Takes the row in any case, and says whether there is room for another. */
    boolean add(RowImage row) {
        rows.add(row);
        bytes += weight(row);
        return !isFull();
    }

    /** Keeps only the first rows. */
    void cutTo(int count) {
        while (rows.size() > count) {
            bytes -= weight(rows.remove(rows.size() - 1));
        }
    }

    boolean isFull() {
        return !rows.isEmpty() && bytes >= maxBytes;
    }

    /** How many rows to ask for next, after asking for so many, if they weigh what the others did; 0 to stop. */
    int room(int asked) {
        long byGrowth = Math.max(1, (long) asked * GROWTH);
        long byBytes = rows.isEmpty() ? byGrowth : (maxBytes - bytes) / Math.max(1, bytes / rows.size());
        boolean worthAQuery = byBytes > asked / GROWTH;
        return worthAQuery ? (int) Math.min(Integer.MAX_VALUE, Math.min(byGrowth, byBytes)) : 0;
    }

    private static long weight(RowImage row) {
        return (row.key() == null ? 0L : row.key().json().length) + (row.json() == null ? 0 : row.json().length);
    }
}
