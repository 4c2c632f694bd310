package dev.millrace.source.binlog.protocol;

import org.jspecify.annotations.Nullable;

/**
 * Where to go on reading: the start of a transaction, and how much of it is done.
 *
 * @param server the identity of the server that {@code point} belongs to, or "" if a user gave the position
 * @param fileCreated when the point's file was begun, or 0 if unknown; a log that was reset uses the same names again
 * @param gtids the transactions before the point, if they are known
 * @param owed what the log before the point has left to do
 */
public record Position(
        String server,
        LogPoint point,
        long fileCreated,
        @Nullable Gtids gtids,
        long rowEventsDone,
        OwedWork owed) {

    public Position(String server, LogPoint point, long fileCreated, @Nullable Gtids gtids, long rowEventsDone) {
        this(server, point, fileCreated, gtids, rowEventsDone, OwedWork.NONE);
    }

    public static Position at(LogPoint point) {
        return new Position("", point, 0, null, 0);
    }

    public Position withGtids(@Nullable Gtids others) {
        return new Position(server, point, fileCreated, others, rowEventsDone, owed);
    }

    public Position withRowEventsDone(long count) {
        return new Position(server, point, fileCreated, gtids, count, owed);
    }

    public Position withOwed(OwedWork work) {
        return work.equals(owed) ? this : new Position(server, point, fileCreated, gtids, rowEventsDone, work);
    }

    @Override
    public String toString() {
        return gtids == null ? point.toString() : point + " (GTIDs " + gtids + ")";
    }
}
