package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.change.Barrier;
import dev.millrace.source.binlog.change.Message;
import dev.millrace.source.binlog.change.Message.Rows;
import dev.millrace.source.binlog.change.Read;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.binlog.metrics.SourceMetrics;
import dev.millrace.source.binlog.offset.Pass;
import dev.millrace.source.emit.Change;
import dev.millrace.source.emit.Key;
import dev.millrace.source.emit.Sweeps;
import dev.millrace.source.emit.TableTrouble;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends out one read at a time, and merges its rows with the stream. */
final class Rereads {
    private final Agenda agenda;
    private final Pace pace;
    private final Sweeps<Backlog> sweeps;
    private final SourceMetrics metrics;
    private @Nullable Flight flight;

    Rereads(Agenda agenda, Pace pace, Sweeps<Backlog> sweeps, SourceMetrics metrics) {
        this.agenda = agenda;
        this.pace = pace;
        this.sweeps = sweeps;
        this.metrics = metrics;
    }

    void advance(Barrier barrier, long nextSeq, Consumer<Read> reader) {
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
    void overtake(Backlog backlog, List<Change> changes) {
        if (flight != null && flight.backlog == backlog) {
            flight.overtake(changes);
        }
        if (backlog.keyBytes() > 0) {
            for (Change change : changes) {
                backlog.stale.remove(change.key());
                backlog.unsettled.remove(change.key());
            }
            agenda.update(backlog);
        }
    }

    /** The table was emptied or defined anew, so what a read in flight brings is of no use. */
    void interrupt(Backlog backlog) {
        if (flight != null && flight.backlog == backlog) {
            flight.discard();
        }
        if (backlog.pass == null) {
            metrics.passAbandoned(backlog.id);
        }
        agenda.update(backlog);
    }

    void accept(Message.Answer answer, BiConsumer<Backlog, List<Change>> emit) {
        Flight landed = Objects.requireNonNull(flight);
        Backlog backlog = landed.backlog;
        flight = null;
        if (answer instanceof Rows rows && !landed.isDiscarded()) {
            backlog.trouble = null;
            emit.accept(backlog, landed.changes(rows));
            List<Key> unsettled = landed.unsettled(rows);
            backlog.unsettled.addAll(unsettled);
            if (landed.recheck) {
                pace.rechecked(backlog.id, !unsettled.isEmpty());
            }
            if (rows.extent() instanceof Message.UpTo extent) {
                movePass(backlog, extent, rows.rows().size());
            } else if (rows.extent() instanceof Message.Keys keys) {
                backlog.reading.clear();
                backlog.reading.addAll(keys.left());
            }
        } else if (answer instanceof Message.TooManyKeys && !landed.isDiscarded()) {
            backlog.reading.clear();
            agenda.addPass(backlog, Reason.TOO_MANY_KEYS);
        } else if (answer instanceof Message.TryLater) {
            pace.retryLater(backlog.id);
        } else if (answer instanceof Message.Locked && !landed.isDiscarded()) {
            backlog.trouble = TableTrouble.locked(backlog.id.toString());
            pace.retryAfterLock(backlog.id);
        }
        (landed.recheck ? backlog.unsettled : backlog.stale).addAll(backlog.reading.take(Integer.MAX_VALUE));
        agenda.update(backlog);
    }

    private void movePass(Backlog backlog, Message.UpTo extent, int rows) {
        Pass pass = Objects.requireNonNull(backlog.pass);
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
