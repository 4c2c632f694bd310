package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.binlog.change.TaskMessage.Rows;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.SweepSender;
import dev.millrace.source.emit.TableTrouble;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends out one read at a time, and merges its rows with the stream. */
final class RereadCoordinator {
    private final RereadQueue agenda;
    private final RereadTimer pace;
    private final SweepSender<TableState> sweeps;
    private final BinlogMetrics metrics;
    private @Nullable InFlightRead flight;

    RereadCoordinator(RereadQueue agenda, RereadTimer pace, SweepSender<TableState> sweeps, BinlogMetrics metrics) {
        this.agenda = agenda;
        this.pace = pace;
        this.sweeps = sweeps;
        this.metrics = metrics;
    }

    void advance(CommitBarrier barrier, long nextSeq, Consumer<ReadRequest> reader) {
        if (flight == null) {
            agenda.next(barrier, nextSeq).ifPresent(next -> {
                flight = next;
                reader.accept(next.read);
            });
        }
    }

    boolean isIdle() {
        return flight == null && agenda.isEmpty();
    }

    /** The stream has emitted these rows whole, so nothing that was owed for them from before is any more. */
    void overtake(TableState backlog, List<KeyedChange> changes) {
        if (flight != null && flight.backlog == backlog) {
            flight.overtake(changes);
        }
        if (backlog.keyBytes() > 0) {
            for (KeyedChange change : changes) {
                backlog.stale.remove(change.key());
                backlog.unsettled.remove(change.key());
            }
            agenda.update(backlog);
        }
    }

    /** The table was emptied or defined anew, so what a read in flight brings is of no use. */
    void interrupt(TableState backlog) {
        if (flight != null && flight.backlog == backlog) {
            flight.discard();
        }
        if (backlog.pass == null) {
            metrics.passAbandoned(backlog.id);
        }
        agenda.update(backlog);
    }

    void accept(TaskMessage.Answer answer, BiConsumer<TableState, List<KeyedChange>> emit) {
        InFlightRead landed = Objects.requireNonNull(flight);
        TableState backlog = landed.backlog;
        flight = null;
        if (answer instanceof Rows rows && !landed.isDiscarded()) {
            backlog.trouble = null;
            emit.accept(backlog, landed.changes(rows));
            List<RowKey> unsettled = landed.unsettled(rows);
            backlog.unsettled.addAll(unsettled);
            if (landed.recheck) {
                pace.rechecked(backlog.id, !unsettled.isEmpty());
            }
            if (rows.extent() instanceof TaskMessage.UpTo extent) {
                movePass(backlog, extent, rows.rows().size());
            } else if (rows.extent() instanceof TaskMessage.Keys keys) {
                backlog.reading.clear();
                backlog.reading.addAll(keys.left());
            }
        } else if (answer instanceof TaskMessage.TooManyKeys && !landed.isDiscarded()) {
            backlog.reading.clear();
            agenda.addPass(backlog, RereadReason.TOO_MANY_KEYS);
        } else if (answer instanceof TaskMessage.TryLater) {
            pace.retryLater(backlog.id);
        } else if (answer instanceof TaskMessage.Locked && !landed.isDiscarded()) {
            backlog.trouble = TableTrouble.locked(backlog.id.toString());
            pace.retryAfterLock(backlog.id);
        }
        (landed.recheck ? backlog.unsettled : backlog.stale).addAll(backlog.reading.take(Integer.MAX_VALUE));
        agenda.update(backlog);
    }

    private void movePass(TableState backlog, TaskMessage.UpTo extent, int rows) {
        PassProgress pass = Objects.requireNonNull(backlog.pass);
        pace.chunkRead(rows);
        metrics.chunkRead(backlog.id, rows, extent.tableRows());
        backlog.pass = extent.last() ? null : pass.after(extent.cursor());
        if (extent.last()) {
            pace.passEnded(backlog.id);
            metrics.passEnded(backlog.id);
            sweeps.endPass(backlog, pass.below());
        }
    }
}
