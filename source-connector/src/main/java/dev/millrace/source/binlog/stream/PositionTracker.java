package dev.millrace.source.binlog.stream;

import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.protocol.BinlogDump;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.binlog.protocol.Gtid;
import dev.millrace.source.binlog.protocol.Gtids;
import dev.millrace.source.binlog.protocol.TransactionStart;
import dev.millrace.source.mysql.connection.ServerInfo;
import org.jspecify.annotations.Nullable;

/** Keeps the binlog position and the commit barrier up to date as transactions begin and end. */
final class PositionTracker {
    private final ServerInfo server;
    private final BinlogPosition resumed;
    private BinlogPosition position;
    private CommitBarrier barrier;
    private @Nullable TransactionStart open;
    private @Nullable Moment moment;
    private @Nullable Gtids beforeThisFile;
    private long rowEvents;
    private long commitMillis;

    /** {@code logEnd} is at or after all that earlier connections have read. */
    PositionTracker(ServerInfo server, BinlogPosition from, BinlogPoint logEnd) {
        this.server = server;
        resumed = from;
        position = from;
        barrier = new CommitBarrier(server, from.gtids(), logEnd);
    }

    BinlogPosition position() {
        return position;
    }

    /** Returns where the current transaction starts, or between transactions, where the last one ended. */
    BinlogPoint point() {
        return position.point();
    }

    CommitBarrier barrier() {
        return barrier;
    }

    /** Returns the time of the last transaction, or 0 once the server has said that it has no more. */
    long commitMillis() {
        return commitMillis;
    }

    boolean inTransaction() {
        return open != null;
    }

    /** Takes the GTIDs from before the file that has just begun, for a position that has none yet. */
    void fileBegan(Gtids before) {
        beforeThisFile = server.gtids() ? before : null;
    }

    void begin(TransactionStart start, BinlogDump dump) {
        Gtid gtid = start.gtid();
        Gtids before = gtid == null ? null : position.gtids() == null ? beforeThisFile : position.gtids();
        boolean cutShort = resumed.rowEventsDone() > 0 && dump.start().equals(resumed.point());
        position = new BinlogPosition(
                server.identity(), dump.start(), dump.fileCreated(), before, cutShort ? resumed.rowEventsDone() : 0);
        // The transaction's rows are sent as they are read, so a SELECT must wait for it from now on.
        barrier = new CommitBarrier(
                server,
                before == null || gtid == null ? null : before.with(gtid),
                dump.end().isAfter(barrier.point()) ? dump.end() : barrier.point());
        open = start;
        moment = null;
        beforeThisFile = null;
        rowEvents = 0;
        commitMillis = start.millis();
    }

    /** Counts a rows event, and returns whether it was sent before a lost connection cut its transaction short. */
    boolean isRepeated() {
        return ++rowEvents <= position.rowEventsDone();
    }

    void rowsSent() {
        position = position.withRowEventsDone(Math.max(rowEvents, position.rowEventsDone()));
    }

    void end(BinlogDump dump) {
        open = null;
        position = new BinlogPosition(server.identity(), dump.end(), dump.fileCreated(), barrier.gtids(), 0);
    }

    /** Handles an event between transactions, which keeps a quiet stream's position in the newest file. */
    void idle(BinlogDump dump, boolean nothingMore) {
        // A dump by GTIDs begins at the top of a file, and skips from there to where we were.
        if (open == null && dump.fileCreated() != 0 && dump.end().isAfter(position.point())) {
            position = new BinlogPosition(server.identity(), dump.end(), dump.fileCreated(), position.gtids(), 0);
        }
        commitMillis = nothingMore ? 0 : commitMillis;
    }

    Moment moment() {
        if (moment == null) {
            Gtid gtid = open == null ? null : open.gtid();
            moment = new Moment(
                    commitMillis,
                    gtid == null ? null : gtid.toString(),
                    position.point().file(),
                    position.point().offset());
        }
        return moment;
    }
}
