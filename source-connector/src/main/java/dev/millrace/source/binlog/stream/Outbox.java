package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.Barrier;
import dev.millrace.source.binlog.change.Inbox;
import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.Message.LogBatch;
import dev.millrace.source.binlog.change.Message.Place;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.binlog.protocol.Position;
import dev.millrace.source.mysql.connection.Server;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Gathers items into batches, each with the position that it brings the stream to. It outlives connections. */
final class Outbox {
    private static final long BATCH_BYTES = 1 << 20;
    private static final long PROGRESS_NANOS = 100_000_000;

    private final Inbox inbox;
    private final boolean stopsAtGaps;
    private List<LogItem> items = new ArrayList<>();
    private int settledItems;
    private long bytes;
    private long sentAt = System.nanoTime();
    private @Nullable Position position;
    private @Nullable Barrier barrier;
    private long commitMillis;

    Outbox(Inbox inbox, @Nullable Position stored, boolean stopsAtGaps) {
        this.inbox = inbox;
        this.position = stored;
        this.stopsAtGaps = stopsAtGaps;
    }

    void add(LogItem item) {
        if (item instanceof LogItem.StaleKeys stale) {
            allowGap(stale.about().toString(), stale.reason());
        } else if (item instanceof LogItem.StaleTable stale) {
            allowGap(stale.about().toString(), stale.reason());
        } else if (item instanceof LogItem.AllStale stale) {
            allowGap("the captured tables", stale.reason());
            if (!items.isEmpty() && stale.equals(items.get(items.size() - 1))) {
                return;
            }
        }
        items.add(item);
        bytes += item.heapBytes();
    }

    /** Everything added so far lies before this position. */
    void settle(Position reached, Barrier passed, long lastCommitMillis) {
        position = reached;
        barrier = passed;
        commitMillis = lastCommitMillis;
        settledItems = items.size();
    }

    /** Gives the last batch this position, even if nothing has been read from the server. */
    void stopAt(Position last, Server server) {
        position = last;
        barrier = barrier == null ? new Barrier(server, null, LogPoint.NONE) : barrier;
    }

    @Nullable
    Position position() {
        return position;
    }

    @Nullable
    Barrier barrier() {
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

    void allowGap(String tables, Reason reason) {
        if (stopsAtGaps && reason.isGap()) {
            throw new ConnectException("Not every change to " + tables + " after " + position + " can be sent, because "
                    + reason.explanation() + ". To go on by reading the rows as they are now, set"
                    + " event.gap.handling.mode to reread.");
        }
    }
}
