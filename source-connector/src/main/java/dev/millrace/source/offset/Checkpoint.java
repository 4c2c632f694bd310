package dev.millrace.source.offset;

import dev.millrace.source.binlog.Position;

/**
 * All that a task needs to go on: the position, and the work that the log before it has left to do.
 *
 * @param request a digest of the reread settings that have been acted on
 * @param seq above that of every record so far
 * @param millis when it was taken, by the worker's clock
 */
public record Checkpoint(Position position, SavedTables tables, String request, long seq, long millis) {
    /** More than a task emits between two stored offsets. */
    private static final long SEQ_MARGIN = 1_000_000_000;

    /**
     * Where the next run may begin to count, should the server's clock be behind. It creeps up by one each
     * microsecond, so that two runs from the same checkpoint are in order too.
     */
    public long nextRunAtLeast(long nowMillis) {
        return seq == 0 ? 0 : seq + SEQ_MARGIN + Math.max(0, nowMillis - millis) * 1000;
    }

    /** Whether it has tables, and leaves nothing to read for them under these reread settings. */
    public boolean isSettled(String requestNow) {
        return !tables.byId().isEmpty() && tables.unsettled() == 0 && (requestNow.isEmpty() || request.equals(requestNow));
    }

    public Checkpoint with(SavedTables others) {
        return new Checkpoint(position, others, request, seq, millis);
    }
}
