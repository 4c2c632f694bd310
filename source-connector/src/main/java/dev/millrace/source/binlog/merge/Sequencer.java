package dev.millrace.source.binlog.merge;

import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.source.binlog.change.LogItem;
import dev.millrace.source.binlog.change.Message;
import dev.millrace.source.binlog.change.Message.LogBatch;
import dev.millrace.source.binlog.change.Read;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.binlog.metrics.SourceMetrics;
import dev.millrace.source.binlog.offset.Checkpoint;
import dev.millrace.source.binlog.offset.Offsets;
import dev.millrace.source.binlog.offset.SavedTables;
import dev.millrace.source.emit.Change;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.Emitter;
import dev.millrace.source.emit.Key;
import dev.millrace.source.emit.Sweeps;
import dev.millrace.source.emit.Track;
import dev.millrace.source.mysql.table.Relation;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Merges the log and the re-reads into one run of records. It runs on the task's thread, and has no thread, socket
 * or timer of its own.
 */
public final class Sequencer {
    private final RereadRequest request;
    private final @Nullable Checkpoint stored;
    private final Consumer<Read> reader;
    private final SourceMetrics metrics;
    private final Track track;
    private final Backlogs backlogs;
    private final Emitter emitter;
    private final Checkpoints checkpoints;
    private final Pace pace;
    private final Agenda agenda;
    private final Sweeps<Backlog> sweeps;
    private final Rereads rereads;
    private Message.@Nullable Place place;

    /** {@code millis} only has to run steadily. */
    public Sequencer(
            Emitter emitter,
            RereadSettings rereadSettings,
            @Nullable Checkpoint stored,
            Consumer<Read> reader,
            SourceMetrics metrics,
            LongSupplier millis) {
        EmitSettings settings = emitter.settings();
        this.emitter = emitter;
        this.stored = stored;
        this.reader = reader;
        this.metrics = metrics;
        request = rereadSettings.request();
        track = new Track(Offsets.partition(settings.topicPrefix()), stored == null ? Map.of() : Offsets.of(stored));
        backlogs = new Backlogs(stored == null ? SavedTables.NONE : stored.tables(), settings.tolerance());
        checkpoints = new Checkpoints(emitter, track, backlogs, request.digest(), settings.heartbeatMillis(), millis);
        pace = new Pace(rereadSettings, millis);

        sweeps = new Sweeps<>(emitter, settings.sweeps(), backlog -> track, backlogs::touch, this::repartitioned);
        backlogs.all().forEach(sweeps::resume);
        agenda = new Agenda(rereadSettings, backlogs, pace, sweeps, metrics);
        rereads = new Rereads(agenda, pace, sweeps, metrics);
    }

    /** Makes each checkpoint keep what the source knows of its hidden columns at that time. */
    public void storeHiddenColumns(Supplier<String> hiddenColumns) {
        checkpoints.storeHiddenColumns(hiddenColumns);
    }

    public void accept(Message message) {
        if (message instanceof Message.Connected connected) {
            long floor = stored == null ? 0 : stored.nextRunAtLeast(System.currentTimeMillis());
            emitter.beginRun(Math.max(connected.serverNanos(), floor));
            metrics.serverClock(connected.serverNanos() / 1_000_000);
        } else if (message instanceof LogBatch batch) {
            batch.items().forEach(this::apply);
            if (place == null && (stored == null || !stored.request().equals(request.digest()))) {
                applyRequest(); // The first batch has defined every table.
            }
            place = batch.place();
            metrics.reachedCommit(batch.commitMillis());
        } else if (message instanceof Message.Answer answer) {
            rereads.accept(answer, (backlog, rows) -> emit(backlog, backlog.table(), metrics.now(), rows));
        }
        if (place != null) {
            rereads.advance(place.barrier(), emitter.nextSeq(), reader);
            checkpoints.take(place.position());
        }
    }

    /** Does what acknowledgements and the clock have made due. */
    public void advance() {
        if (place != null) {
            emitter.collectReceipts();
            sweeps.advance();
            rereads.advance(place.barrier(), emitter.nextSeq(), reader);
            checkpoints.take(place.position());
            checkpoints.beatIfDue();
        }
    }

    /** Whether only a message can give it more to do, heartbeats aside. */
    public boolean isIdle() {
        return rereads.isIdle() && sweeps.isIdle();
    }

    /** Whether every table has been read and swept. */
    public boolean isSettled() {
        return isIdle() && checkpoints.isSettled();
    }

    /** For a task that will send nothing more: a heartbeat with the last checkpoint. */
    public void finish() {
        checkpoints.beatNow();
    }

    private void apply(LogItem item) {
        if (item instanceof LogItem.Changes rows) {
            Backlog backlog = backlogs.of(rows.table().id());
            emit(backlog, rows.table(), rows.moment(), rows.changes());
            rereads.overtake(backlog, rows.changes());
        } else if (item instanceof LogItem.StaleKeys stale) {
            backlogs.existing(stale.about())
                    .ifPresent(backlog -> agenda.addKeys(backlog, List.copyOf(stale.keys()), stale.reason()));
        } else if (item instanceof LogItem.StaleTable stale) {
            backlogs.existing(stale.about()).ifPresent(backlog -> agenda.addPass(backlog, stale.reason()));
        } else if (item instanceof LogItem.AllStale stale) {
            backlogs.all().forEach(backlog -> agenda.addPass(backlog, stale.reason()));
        } else if (item instanceof LogItem.Truncated truncated) {
            empty(backlogs.of(truncated.about()), "it was truncated");
        } else if (item instanceof LogItem.Defined defined) {
            define(defined.table(), defined.reason());
        } else if (item instanceof LogItem.InDoubt doubted) {
            Backlog backlog = backlogs.of(doubted.about());
            backlog.doubt();
            rereads.interrupt(backlog);
        } else if (item instanceof LogItem.Troubled troubled) {
            Backlog backlog = backlogs.of(troubled.about());
            backlog.leaveOut(troubled.trouble(), troubled.remains());
            rereads.interrupt(backlog);
        } else if (item instanceof LogItem.CreationTime created) {
            backlogs.setCreationTime(created.about(), created.seconds());
        } else if (item instanceof LogItem.Dropped dropped) {
            Backlog backlog = backlogs.of(dropped.about());
            backlog.drop(dropped.remains());
            pace.forget(backlog.id);
            empty(backlog, "it was dropped");
        }
    }

    private void define(Relation table, @Nullable Reason reason) {
        Backlog backlog = backlogs.of(table.id());
        if (backlog.partitions() == 0) {
            sweeps.doubt(backlog); // No offset tells where any documents that it has already came from.
        }
        backlog.define(table, reason != null);
        rereads.interrupt(backlog);
        if (reason != null) {
            agenda.addPass(backlog, reason);
        }
    }

    /** A row's delete may now overtake its insert, which waits in another partition. The pass's sweep mends that. */
    private void repartitioned(Backlog backlog) {
        agenda.addPass(backlog, Reason.REPARTITIONED);
    }

    private void empty(Backlog backlog, String reason) {
        backlog.forgetReads();
        rereads.interrupt(backlog);
        sweeps.emptied(backlog, reason);
    }

    /** A table that is not readable now gets a pass anyway. */
    private void applyRequest() {
        for (Backlog backlog : backlogs.all()) {
            List<Key> keys = backlog.isReadable() ? request.keysOf(backlog.table()) : List.of();
            if (request.tables().matches(backlog.id.toString())) {
                agenda.addPass(backlog, Reason.REQUESTED);
            } else if (!keys.isEmpty()) {
                agenda.addKeys(backlog, keys, Reason.REQUESTED);
            }
        }
    }

    private void emit(Backlog backlog, Relation table, Moment moment, List<Change> changes) {
        emitter.changes(track, table.feed(), moment, changes, receipt -> sweeps.note(backlog, receipt));
        metrics.emitted(backlog.id, changes.size());
    }
}
