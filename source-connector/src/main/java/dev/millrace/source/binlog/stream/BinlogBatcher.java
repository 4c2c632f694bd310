package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.change.TaskInbox;
import dev.millrace.source.binlog.change.TaskMessage.BinlogBatch;
import dev.millrace.source.binlog.change.TaskMessage.StreamPosition;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.mysql.connection.ServerInfo;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Gathers items into batches for the task's thread, each with the position after it. It survives reconnections. */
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
            requireGapAllowed(stale.tableId().toString(), stale.reason());
        } else if (item instanceof BinlogItem.StaleTable stale) {
            requireGapAllowed(stale.tableId().toString(), stale.reason());
        } else if (item instanceof BinlogItem.AllStale stale) {
            requireGapAllowed("the captured tables", stale.reason());
            if (!items.isEmpty() && stale.equals(items.get(items.size() - 1))) {
                return;
            }
        }
        items.add(item);
        bytes += item.heapBytes();
    }

    /** Records that all items so far lie before this position, so that they may be sent. */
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

    /** Items are due as soon as the binlog pauses. A new position without items is due a few times a second. */
    boolean isDue(boolean moreAtHand) {
        return bytes >= BATCH_BYTES
                || (!moreAtHand && (!items.isEmpty() || System.nanoTime() - sentAt >= PROGRESS_NANOS));
    }

    /** Sends the batch. The items of an event that failed midway stay behind, and are sent only if reading goes on. */
    void send() throws InterruptedException {
        if (position != null && barrier != null) {
            inbox.put(new BinlogBatch(
                    items.subList(0, settledItems), new StreamPosition(position, barrier), commitMillis, bytes));
            items = new ArrayList<>(items.subList(settledItems, items.size()));
            settledItems = 0;
            bytes = 0;
            sentAt = System.nanoTime();
        }
    }

    private void requireGapAllowed(String tables, RereadReason reason) {
        if (stopsAtGaps && reason.isGap()) {
            throw new ConnectException("Not every change to " + tables + " after " + position + " can be sent, because "
                    + reason.explanation() + ". To go on by reading the rows as they are now, set"
                    + " event.gap.handling.mode to reread.");
        }
    }
}
