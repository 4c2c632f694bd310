package dev.millrace.source.poll.engine;

/** Spaces pages out, so that they hold so many rows a second. */
final class RowThrottle {
    private static final int PAGES_PER_SECOND = 4;

    private final int rowsPerSecond;
    private final int pageRows;
    private long readyAt = Long.MIN_VALUE;

    /** 0 is no limit. */
    RowThrottle(int rowsPerSecond, int maxPageRows) {
        this.rowsPerSecond = rowsPerSecond;
        pageRows =
                rowsPerSecond == 0 ? maxPageRows : Math.min(maxPageRows, Math.max(1, rowsPerSecond / PAGES_PER_SECOND));
    }

    int pageRows() {
        return pageRows;
    }

    long readyAt() {
        return readyAt;
    }

    void count(int rows, long askedAt) {
        if (rowsPerSecond > 0) {
            readyAt = askedAt + rows * 1000L / rowsPerSecond;
        }
    }
}
