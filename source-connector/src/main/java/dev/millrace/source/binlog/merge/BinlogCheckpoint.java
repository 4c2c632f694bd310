package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.emit.StoredOffset;

/**
 * All that a task needs to go on: the position, and the work that the log before it has left to do.
 *
 * @param request a digest of the reread settings that have been acted on
 * @param seq above that of every record so far
 * @param millis when it was taken, by the worker's clock
 * @param hiddenColumns the columns of the tables that hide some, by which a rename is noticed; or empty
 */
public record BinlogCheckpoint(
        BinlogPosition position,
        StoredTableStates tables,
        String request,
        long seq,
        long millis,
        String hiddenColumns) {

    /** Returns the lowest seq for the next run, which matters if the server's clock is behind. */
    public long nextRunAtLeast(long nowMillis) {
        return StoredOffset.seqFloor(seq, millis, nowMillis);
    }

    /** Whether it has tables, and leaves nothing to read for them under these reread settings. */
    public boolean isSettled(String requestNow) {
        return !tables.byId().isEmpty()
                && tables.unsettled() == 0
                && (requestNow.isEmpty() || request.equals(requestNow));
    }

    public BinlogCheckpoint with(StoredTableStates others) {
        return new BinlogCheckpoint(position, others, request, seq, millis, hiddenColumns);
    }
}
