package dev.millrace.source.binlog;

import org.jspecify.annotations.Nullable;

/**
 * Where to go on reading: the start of a transaction, and how much of it is done.
 *
 * @param server the identity of the server that {@code point} belongs to, or "" if a user gave the position
 * @param fileCreated when the point's file was begun, or 0 if unknown; a log that was reset uses the same names again
 * @param gtids the transactions before the point, if they are known
 */
public record Position(
        String server,
        LogPoint point,
        long fileCreated,
        @Nullable Gtids gtids,
        long rowEventsDone) {

    public static Position at(LogPoint point) {
        return new Position("", point, 0, null, 0);
    }

    public Position withGtids(@Nullable Gtids others) {
        return new Position(server, point, fileCreated, others, rowEventsDone);
    }

    public Position withRowEventsDone(long count) {
        return new Position(server, point, fileCreated, gtids, count);
    }

    @Override
    public String toString() {
        return gtids == null ? point.toString() : point + " (GTIDs " + gtids + ")";
    }
}
