package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.emit.StoredOffset;

/**
 * All that a task needs to resume: the binlog position, and the work that is pending there.
 *
 * @param request a digest of the reread settings that have been acted on
 * @param seq higher than the seq of every record so far
 * @param millis when it was taken, by the worker's clock
 * @param hiddenColumns the columns of each table that hides some, kept to notice a rename; may be empty
 */
public record BinlogCheckpoint(
        BinlogPosition position,
        StoredTableStates tables,
        String request,
        long seq,
        long millis,
        String hiddenColumns) {
    /** Returns the lowest seq for the next run, which matters if the server's clock is behind. */
    long nextRunAtLeast(long nowMillis) {
        return StoredOffset.seqFloor(seq, millis, nowMillis);
    }

    /** Whether the checkpoint has tables, and nothing is left to read for them under this re-read request. */
    public boolean isSettled(String requestNow) {
        return !tables.byId().isEmpty()
                && tables.unsettled() == 0
                && (requestNow.isEmpty() || request.equals(requestNow));
    }

    public BinlogCheckpoint with(StoredTableStates others) {
        return new BinlogCheckpoint(position, others, request, seq, millis, hiddenColumns);
    }
}
