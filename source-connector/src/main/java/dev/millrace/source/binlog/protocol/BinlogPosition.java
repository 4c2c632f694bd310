package dev.millrace.source.binlog.protocol;

import org.jspecify.annotations.Nullable;

/**
 * Where to resume reading: the start of a transaction, and how much of it is done.
 *
 * @param server the identity of the server that {@code point} belongs to, or "" if a user gave the position
 * @param fileCreated when the point's file was begun, or 0 if unknown; a log that was reset uses the same names again
 * @param gtids the transactions before the point, if they are known
 * @param pending what the binlog before the point has left to do
 */
public record BinlogPosition(
        String server,
        BinlogPoint point,
        long fileCreated,
        @Nullable Gtids gtids,
        long rowEventsDone,
        PendingWork pending) {
    public BinlogPosition(
            String server, BinlogPoint point, long fileCreated, @Nullable Gtids gtids, long rowEventsDone) {
        this(server, point, fileCreated, gtids, rowEventsDone, PendingWork.NONE);
    }

    public static BinlogPosition at(BinlogPoint point) {
        return new BinlogPosition("", point, 0, null, 0);
    }

    public BinlogPosition withGtids(@Nullable Gtids others) {
        return new BinlogPosition(server, point, fileCreated, others, rowEventsDone, pending);
    }

    public BinlogPosition withRowEventsDone(long count) {
        return new BinlogPosition(server, point, fileCreated, gtids, count, pending);
    }

    public BinlogPosition withPending(PendingWork work) {
        return work.equals(pending) ? this : new BinlogPosition(server, point, fileCreated, gtids, rowEventsDone, work);
    }

    @Override
    public String toString() {
        return gtids == null ? point.toString() : point + " (GTIDs " + gtids + ")";
    }
}
