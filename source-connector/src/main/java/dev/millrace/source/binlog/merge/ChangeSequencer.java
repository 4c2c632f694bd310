package dev.millrace.source.binlog.merge;

import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.binlog.change.TaskMessage.LogBatch;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RecordEmitter;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.SourcePartition;
import dev.millrace.source.emit.SweepSender;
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
public final class ChangeSequencer {
    private final RereadRequest request;
    private final @Nullable BinlogCheckpoint stored;
    private final Consumer<ReadRequest> reader;
    private final BinlogMetrics metrics;
    private final SourcePartition track;
    private final TableStates backlogs;
    private final RecordEmitter emitter;
    private final Checkpointer checkpoints;
    private final LongSupplier millis;
    private final RereadTimer pace;
    private final RereadQueue agenda;
    private final SweepSender<TableState> sweeps;
    private final RereadCoordinator rereads;
    private TaskMessage.@Nullable Place place;

    /** {@code millis} only has to run steadily. */
    public ChangeSequencer(
            RecordEmitter emitter,
            RereadSettings rereadSettings,
            @Nullable BinlogCheckpoint stored,
            Consumer<ReadRequest> reader,
            BinlogMetrics metrics,
            LongSupplier millis) {
        EmitSettings settings = emitter.settings();
        this.emitter = emitter;
        this.stored = stored;
        this.reader = reader;
        this.metrics = metrics;
        this.millis = millis;
        request = rereadSettings.request();
        track = new SourcePartition(
                BinlogOffsets.partition(settings.topicPrefix()), stored == null ? Map.of() : BinlogOffsets.of(stored));
        backlogs = new TableStates(stored == null ? StoredTableStates.NONE : stored.tables(), settings.tolerance());
        checkpoints = new Checkpointer(emitter, track, backlogs, request.digest());
        pace = new RereadTimer(rereadSettings, millis);

        sweeps = new SweepSender<>(emitter, settings.sweeps(), backlog -> track, backlogs::touch, this::repartitioned);
        backlogs.all().forEach(sweeps::resume);
        agenda = new RereadQueue(rereadSettings, backlogs, pace, sweeps, metrics);
        rereads = new RereadCoordinator(agenda, pace, sweeps, metrics);
    }

    /** Makes each checkpoint keep what the source knows of its hidden columns at that time. */
    public void storeHiddenColumns(Supplier<String> hiddenColumns) {
        checkpoints.storeHiddenColumns(hiddenColumns);
    }

    public void accept(TaskMessage message) {
        if (message instanceof TaskMessage.Connected connected) {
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
        } else if (message instanceof TaskMessage.Answer answer) {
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
            emitter.heartbeatIfDue(millis.getAsLong());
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
        emitter.heartbeat();
    }

    private void apply(BinlogItem item) {
        if (item instanceof BinlogItem.Changes rows) {
            TableState backlog = backlogs.of(rows.table().id());
            emit(backlog, rows.table(), rows.moment(), rows.changes());
            rereads.overtake(backlog, rows.changes());
        } else if (item instanceof BinlogItem.StaleKeys stale) {
            backlogs.existing(stale.about())
                    .ifPresent(backlog -> agenda.addKeys(backlog, List.copyOf(stale.keys()), stale.reason()));
        } else if (item instanceof BinlogItem.StaleTable stale) {
            backlogs.existing(stale.about()).ifPresent(backlog -> agenda.addPass(backlog, stale.reason()));
        } else if (item instanceof BinlogItem.AllStale stale) {
            backlogs.all().forEach(backlog -> agenda.addPass(backlog, stale.reason()));
        } else if (item instanceof BinlogItem.Truncated truncated) {
            empty(backlogs.of(truncated.about()), "it was truncated");
        } else if (item instanceof BinlogItem.Defined defined) {
            define(defined.table(), defined.reason());
        } else if (item instanceof BinlogItem.InDoubt doubted) {
            TableState backlog = backlogs.of(doubted.about());
            backlog.doubt();
            rereads.interrupt(backlog);
        } else if (item instanceof BinlogItem.Troubled troubled) {
            TableState backlog = backlogs.of(troubled.about());
            backlog.leaveOut(troubled.trouble(), troubled.remains());
            rereads.interrupt(backlog);
        } else if (item instanceof BinlogItem.CreationTime created) {
            backlogs.setCreationTime(created.about(), created.seconds());
        } else if (item instanceof BinlogItem.Dropped dropped) {
            TableState backlog = backlogs.of(dropped.about());
            backlog.drop(dropped.remains());
            pace.forget(backlog.id);
            empty(backlog, "it was dropped");
        }
    }

    private void define(Relation table, @Nullable RereadReason reason) {
        TableState backlog = backlogs.of(table.id());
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
    private void repartitioned(TableState backlog) {
        agenda.addPass(backlog, RereadReason.REPARTITIONED);
    }

    private void empty(TableState backlog, String reason) {
        backlog.forgetReads();
        rereads.interrupt(backlog);
        sweeps.emptied(backlog, reason);
    }

    /** A table that is not readable now gets a pass anyway. */
    private void applyRequest() {
        for (TableState backlog : backlogs.all()) {
            List<RowKey> keys = backlog.isReadable() ? request.keysOf(backlog.table()) : List.of();
            if (request.tables().matches(backlog.id.toString())) {
                agenda.addPass(backlog, RereadReason.REQUESTED);
            } else if (!keys.isEmpty()) {
                agenda.addKeys(backlog, keys, RereadReason.REQUESTED);
            }
        }
    }

    private void emit(TableState backlog, Relation table, Moment moment, List<KeyedChange> changes) {
        emitter.changes(track, table.feed(), moment, changes, receipt -> sweeps.note(backlog, receipt));
        metrics.emitted(backlog.id, changes.size());
    }
}
