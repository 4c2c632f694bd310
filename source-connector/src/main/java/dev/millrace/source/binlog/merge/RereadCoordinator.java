package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.binlog.change.TaskMessage.Rows;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.SweepSender;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends out one read at a time, and merges its rows with the stream. */
final class RereadCoordinator {
    private final RereadQueue queue;
    private final RereadTimer timer;
    private final SweepSender<TableState> sweeps;
    private final BinlogMetrics metrics;
    private @Nullable InFlightRead inFlight;

    RereadCoordinator(RereadQueue queue, RereadTimer timer, SweepSender<TableState> sweeps, BinlogMetrics metrics) {
        this.queue = queue;
        this.timer = timer;
        this.sweeps = sweeps;
        this.metrics = metrics;
    }

    void advance(CommitBarrier barrier, long nextSeq, Consumer<ReadRequest> reader) {
        if (inFlight == null) {
            queue.next(barrier, nextSeq).ifPresent(next -> {
                inFlight = next;
                reader.accept(next.read);
            });
        }
    }

    boolean isIdle() {
        return inFlight == null && queue.isEmpty();
    }

    /** The stream has emitted these rows whole, so nothing that was owed for them from before is any more. */
    void supersede(TableState state, List<KeyedChange> changes) {
        if (inFlight != null && inFlight.state == state) {
            inFlight.supersede(changes);
        }
        if (state.keyBytes() > 0) {
            state.cancelKeys(changes);
            queue.update(state);
        }
    }

    /** The table was emptied or defined anew, so what a read in flight brings is of no use. */
    void interrupt(TableState state) {
        if (inFlight != null && inFlight.state == state) {
            inFlight.discard();
        }
        if (!state.isInPass()) {
            metrics.passAbandoned(state.id);
        }
        queue.update(state);
    }

    void accept(TaskMessage.Answer answer, BiConsumer<TableState, List<KeyedChange>> emit) {
        InFlightRead finished = Objects.requireNonNull(inFlight);
        TableState state = finished.state;
        inFlight = null;
        List<RowKey> keysLeft = null;
        if (answer instanceof Rows rows && !finished.isDiscarded()) {
            state.setLocked(false);
            emit.accept(state, finished.changes(rows));
            List<RowKey> unsettled = finished.unsettled(rows);
            state.queueKeys(unsettled, true);
            if (finished.recheck) {
                timer.rechecked(state.id, !unsettled.isEmpty());
            }
            if (rows.extent() instanceof TaskMessage.UpTo extent) {
                movePass(state, extent, rows.rows().size());
            } else if (rows.extent() instanceof TaskMessage.Keys keys) {
                keysLeft = keys.left();
            }
        } else if (answer instanceof TaskMessage.TooManyKeys && !finished.isDiscarded()) {
            keysLeft = List.of();
            queue.addPass(state, RereadReason.TOO_MANY_KEYS);
        } else if (answer instanceof TaskMessage.TryLater) {
            timer.retryLater(state.id);
        } else if (answer instanceof TaskMessage.Locked && !finished.isDiscarded()) {
            state.setLocked(true);
            timer.retryAfterLock(state.id);
        }
        state.finishKeys(keysLeft, finished.recheck);
        queue.update(state);
    }

    private void movePass(TableState state, TaskMessage.UpTo extent, int rows) {
        long below = state.pass().below();
        timer.chunkRead(rows);
        metrics.chunkRead(state.id, rows, extent.tableRows());
        state.advancePass(extent);
        if (extent.last()) {
            timer.passEnded(state.id);
            metrics.passEnded(state.id);
            sweeps.endPass(state, below);
        }
    }
}
