package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.binlog.change.TaskMessage.Rows;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.SendReceipt;
import dev.millrace.source.emit.TableTrouble;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Sends one read request at a time, and merges the answer with the changes that the binlog has sent meanwhile. */
final class RereadCoordinator {
    private final RereadQueue queue;
    private final Consumer<ReadRequest> reader;
    private final LongSupplier millis;
    private @Nullable InFlightRead inFlight;

    interface RowEmitter {
        void emit(TableState state, List<KeyedChange> changes, Consumer<SendReceipt> whenAcknowledged);
    }

    RereadCoordinator(RereadQueue queue, Consumer<ReadRequest> reader, LongSupplier millis) {
        this.queue = queue;
        this.reader = reader;
        this.millis = millis;
    }

    void advance(CommitBarrier barrier, long nextSeq) {
        if (inFlight == null) {
            queue.next(barrier, nextSeq, millis.getAsLong()).ifPresent(next -> {
                inFlight = next;
                reader.accept(next.read);
            });
        }
    }

    boolean isIdle() {
        return inFlight == null && queue.isEmpty();
    }

    /** The binlog has just sent these rows in full, so this cancels their queued and running re-reads. */
    void supersede(TableState state, List<KeyedChange> changes) {
        if (inFlight != null && inFlight.state == state) {
            inFlight.supersede(changes);
        }
        if (state.keyBytes() > 0) {
            state.cancelKeys(changes);
            queue.update(state);
        }
    }

    /** Discards the table's read in flight, because the table was emptied or its schema changed. */
    void interrupt(TableState state) {
        if (inFlight != null && inFlight.state == state) {
            inFlight.discard();
        }

        queue.update(state);
    }

    void accept(TaskMessage.Answer answer, RowEmitter emitter) {
        InFlightRead finished = Objects.requireNonNull(inFlight);
        TableState state = finished.state;
        inFlight = null;
        long now = millis.getAsLong();
        List<RowKey> keysLeft = null;
        if (answer instanceof Rows rows && !finished.isDiscarded()) {
            state.setTrouble(null);
            List<KeyedChange> changes = finished.changes(rows);
            emitter.emit(state, changes, queue.sending(finished, changes.size()));
            List<RowKey> unsettled = finished.unsettled(rows);
            state.queueKeys(unsettled, true);
            if (finished.recheck) {
                state.timer.rechecked(!unsettled.isEmpty(), now);
            }
            if (rows.extent() instanceof TaskMessage.ChunkExtent extent) {
                queue.chunkDone(state, extent, rows.rows().size(), now);
            } else if (rows.extent() instanceof TaskMessage.KeysExtent keys) {
                keysLeft = keys.left();
            }
        } else if (answer instanceof TaskMessage.TooManyKeys && !finished.isDiscarded()) {
            keysLeft = List.of();
            queue.addPass(state, RereadReason.TOO_MANY_KEYS);
        } else if (answer instanceof TaskMessage.TryLater) {
            state.timer.retryLater(false, now);
        } else if (answer instanceof TaskMessage.Locked && !finished.isDiscarded()) {
            state.setTrouble(TableTrouble.locked(state.id.toString()));
            state.timer.retryLater(true, now);
        } else if (answer instanceof TaskMessage.Refused refused && !finished.isDiscarded()) {
            state.setTrouble(refused.trouble());
            state.timer.retryLater(true, now);
        }
        state.finishKeys(keysLeft, finished.recheck);
        queue.update(state);
    }
}
