package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.change.TaskInbox;
import dev.millrace.source.binlog.change.TaskMessage.LogBatch;
import dev.millrace.source.binlog.change.TaskMessage.Place;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.mysql.connection.ServerInfo;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Gathers items into batches, each with the position that it brings the stream to. It outlives connections. */
final class BinlogBatcher {
    private static final long BATCH_BYTES = 1 << 20;
    private static final long PROGRESS_NANOS = 100_000_000;

    private final TaskInbox inbox;
    private final boolean stopsAtGaps;
    private List<BinlogItem> items = new ArrayList<>();
    private int settledItems;
    private long bytes;
    private long sentAt = System.nanoTime();
    private @Nullable BinlogPosition position;
    private @Nullable CommitBarrier barrier;
    private long commitMillis;

    BinlogBatcher(TaskInbox inbox, @Nullable BinlogPosition stored, boolean stopsAtGaps) {
        this.inbox = inbox;
        this.position = stored;
        this.stopsAtGaps = stopsAtGaps;
    }

    void add(BinlogItem item) {
        if (item instanceof BinlogItem.StaleKeys stale) {
            allowGap(stale.about().toString(), stale.reason());
        } else if (item instanceof BinlogItem.StaleTable stale) {
            allowGap(stale.about().toString(), stale.reason());
        } else if (item instanceof BinlogItem.AllStale stale) {
            allowGap("the captured tables", stale.reason());
            if (!items.isEmpty() && stale.equals(items.get(items.size() - 1))) {
                return;
            }
        }
        items.add(item);
        bytes += item.heapBytes();
    }

    /** Everything added so far lies before this position. */
    void settle(BinlogPosition reached, CommitBarrier passed, long lastCommitMillis) {
        position = reached;
        barrier = passed;
        commitMillis = lastCommitMillis;
        settledItems = items.size();
    }

    /** Gives the last batch this position, even if nothing has been read from the server. */
    void stopAt(BinlogPosition last, ServerInfo server) {
        position = last;
        barrier = barrier == null ? new CommitBarrier(server, null, BinlogPoint.NONE) : barrier;
    }

    @Nullable
    BinlogPosition position() {
        return position;
    }

    @Nullable
    CommitBarrier barrier() {
        return barrier;
    }

    /** Items go out as soon as the log pauses; a position alone, as in other tables' traffic, a few times a second. */
    boolean isDue(boolean moreAtHand) {
        return bytes >= BATCH_BYTES
                || (!moreAtHand && (!items.isEmpty() || System.nanoTime() - sentAt >= PROGRESS_NANOS));
    }

    /** Items of an event that failed midway stay behind, and go out only if reading goes on. */
    void send() throws InterruptedException {
        if (position != null && barrier != null) {
            inbox.put(new LogBatch(items.subList(0, settledItems), new Place(position, barrier), commitMillis, bytes));
            items = new ArrayList<>(items.subList(settledItems, items.size()));
            settledItems = 0;
            bytes = 0;
            sentAt = System.nanoTime();
        }
    }

    void allowGap(String tables, RereadReason reason) {
        if (stopsAtGaps && reason.isGap()) {
            throw new ConnectException("Not every change to " + tables + " after " + position + " can be sent, because "
                    + reason.explanation() + ". To go on by reading the rows as they are now, set"
                    + " event.gap.handling.mode to reread.");
        }
    }
}
