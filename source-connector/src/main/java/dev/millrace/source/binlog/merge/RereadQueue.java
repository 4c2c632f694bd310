package dev.millrace.source.binlog.merge;

import dev.millrace.core.Throttle;
import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.emit.PassPacer;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.SendReceipt;
import dev.millrace.source.emit.SweepSender;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Decides what to re-read next. Tables take turns, and so do keys and chunks, so that nothing starves. */
final class RereadQueue {
    private final RereadSettings settings;
    private final SweepSender<TableState> sweeps;
    private final BinlogMetrics metrics;
    private final Throttle throttle;
    private final PassPacer pacer;
    private final Set<TableState> withKeys = new LinkedHashSet<>();
    private final Set<TableState> withPass = new LinkedHashSet<>();
    private boolean keysFirst;
    private long chunkAskedAt;

    RereadQueue(RereadSettings settings, PassPacer pacer, SweepSender<TableState> sweeps, BinlogMetrics metrics) {
        this.settings = settings;
        this.pacer = pacer;
        this.sweeps = sweeps;
        this.metrics = metrics;
        throttle = new Throttle(settings.rowsPerSecond());
    }

    void addPass(TableState state, RereadReason reason) {
        boolean isLoad = reason == RereadReason.FIRST_LOAD || reason == RereadReason.REPARTITIONED;
        if (!state.isGone() && (!isLoad || settings.firstLoads())) {
            if (reason.doubtsServer()) {
                sweeps.doubt(state);
            }
            state.queuePass(reason);
            update(state);
        }
    }

    void addKeys(TableState state, Collection<RowKey> keys, RereadReason reason) {
        state.queueKeys(keys, false);
        metrics.keysQueued(state.id, reason, keys.size());
        update(state);
    }

    /** Queues the table for its present work. If keys take too much memory, the table with most gets a pass. */
    void update(TableState state) {
        setQueued(withKeys, state, state.keyBytes() > 0);
        setQueued(withPass, state, state.needsPass());
        if (state.isReadable() && !withKeys.contains(state) && !withPass.contains(state)) {
            state.setTrouble(null); // A lock is no trouble once nothing waits to be read.
        }
        metrics.reportTrouble(state.id.toString(), state.trouble());
        if (!state.isInPass()) {
            metrics.forgetPass(state.id);
        }
        if (withKeys.stream().mapToLong(TableState::keyBytes).sum() > settings.maxKeyBytes()) {
            TableState largest = Collections.max(withKeys, Comparator.comparingLong(TableState::keyBytes));
            largest.forgetKeys();
            addPass(largest, RereadReason.TOO_MANY_KEYS);
        }
    }

    boolean isEmpty() {
        return withKeys.isEmpty() && withPass.isEmpty();
    }

    /** Call it only while no read is in flight. If the read begins a pass, {@code nextSeq} bounds that pass's sweep. */
    Optional<InFlightRead> next(CommitBarrier barrier, long nextSeq, long now) {
        Optional<InFlightRead> next = keysFirst
                ? nextKeys(barrier, now).or(() -> nextChunk(barrier, nextSeq, now))
                : nextChunk(barrier, nextSeq, now).or(() -> nextKeys(barrier, now));
        next.ifPresent(chosen -> keysFirst = chosen.read instanceof ReadRequest.OfChunk);
        return next;
    }

    /** Tells the pacer of the rows that a read is about to emit, and returns what to call with their receipt. */
    Consumer<SendReceipt> sending(InFlightRead read, int rows) {
        boolean isPaced = read.read instanceof ReadRequest.OfChunk && !read.state.isLoading();
        return isPaced ? pacer.sent(read.state.topic(), rows) : receipt -> {};
    }

    /** Moves the table's pass past a chunk that was emitted. The last chunk queues the sweep. */
    void chunkDone(TableState state, TaskMessage.ChunkExtent chunk, int rows, long now) {
        long below = state.pass().below();
        throttle.count(rows, chunkAskedAt);
        metrics.chunkRead(state.id, rows, chunk.tableRows());
        state.advancePass(chunk, rows);
        if (chunk.last()) {
            state.timer.passEnded(settings.restMillis(), now);
            metrics.passEnded(state.id);
            sweeps.endPass(state, below);
        }
    }

    private Optional<InFlightRead> nextKeys(CommitBarrier barrier, long now) {
        return takeTurn(withKeys, state -> state.hasKeysDue(now), now).map(state -> {
            boolean recheck = state.isRecheckDue(now);
            ReadRequest read = new ReadRequest.OfKeys(state.table(), barrier, state.takeKeys(recheck));
            return new InFlightRead(state, read, recheck);
        });
    }

    private Optional<InFlightRead> nextChunk(CommitBarrier barrier, long nextSeq, long now) {
        if (now < throttle.readyAt()) {
            return Optional.empty();
        }
        return takeTurn(withPass, state -> state.hasChunkDue(now) && chunkRows(state) > 0, now)
                .map(state -> {
                    if (!state.isInPass()) {
                        RereadReason reason = state.beginPass(nextSeq, now);
                        sweeps.beginPass(state, nextSeq, reason == RereadReason.REQUESTED, reason.explanation());
                        metrics.passBegan(state.id, reason);
                    }
                    chunkAskedAt = now;
                    int rows = Math.max(1, chunkRows(state)); // The room may have shrunk since the table was chosen.
                    ReadRequest read = new ReadRequest.OfChunk(
                            state.table(), barrier, state.pass().cursor(), rows);
                    return new InFlightRead(state, read, false);
                });
    }

    private int chunkRows(TableState state) {
        int most = throttle.batch(settings.chunkRows());
        return state.isLoading() ? most : pacer.room(state.topic(), most);
    }

    /** Finds the first table that is due, and moves it to the end of the queue. */
    private static Optional<TableState> takeTurn(Set<TableState> queue, Predicate<TableState> due, long now) {
        Optional<TableState> first = queue.stream()
                .filter(state -> state.isReadable() && state.timer.mayRead(now) && due.test(state))
                .findFirst();
        first.ifPresent(state -> {
            queue.remove(state);
            queue.add(state);
        });
        return first;
    }

    private static void setQueued(Set<TableState> queue, TableState state, boolean queued) {
        if (queued) {
            queue.add(state);
        } else {
            queue.remove(state);
        }
    }
}
