package dev.millrace.source.binlog.merge;

import dev.millrace.core.NearestName;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.change.TaskMessage;
import dev.millrace.source.binlog.change.TaskMessage.BinlogBatch;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.emit.EmitSettings;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.PassPacer;
import dev.millrace.source.emit.RecordEmitter;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.SendReceipt;
import dev.millrace.source.emit.SourcePartition;
import dev.millrace.source.emit.SweepSender;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Relation;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Merges the binlog and the re-reads into one ordered series of records, and takes the checkpoints that they carry. It
 * runs on the task's thread and has no thread, socket or timer of its own, so a simulation can drive it.
 */
public final class ChangeSequencer {
    private static final Logger LOG = LoggerFactory.getLogger(ChangeSequencer.class);

    private final RereadRequest request;
    private final @Nullable BinlogCheckpoint stored;
    private final BinlogMetrics metrics;
    private final SourcePartition partition;
    private final TableStates states;
    private final RecordEmitter emitter;
    private final Supplier<String> hiddenColumns;
    private final LongSupplier millis;
    private final RereadQueue queue;
    private final SweepSender<TableState> sweeps;
    private final RereadCoordinator rereads;
    private TaskMessage.@Nullable StreamPosition place;
    private @Nullable BinlogCheckpoint latest;
    private long serverAheadMillis;

    /** Makes one whose passes are not paced. */
    public ChangeSequencer(
            RecordEmitter emitter,
            RereadSettings rereadSettings,
            @Nullable BinlogCheckpoint stored,
            Consumer<ReadRequest> reader,
            BinlogMetrics metrics,
            Supplier<String> hiddenColumns,
            LongSupplier millis) {
        this(emitter, rereadSettings, new PassPacer(0, millis), stored, reader, metrics, hiddenColumns, millis);
    }

    /** {@code millis} is a steady clock, and each checkpoint stores what {@code hiddenColumns} gives then. */
    public ChangeSequencer(
            RecordEmitter emitter,
            RereadSettings rereadSettings,
            PassPacer pacer,
            @Nullable BinlogCheckpoint stored,
            Consumer<ReadRequest> reader,
            BinlogMetrics metrics,
            Supplier<String> hiddenColumns,
            LongSupplier millis) {
        EmitSettings settings = emitter.settings();
        this.emitter = emitter;
        this.stored = stored;
        this.metrics = metrics;
        this.hiddenColumns = hiddenColumns;
        this.millis = millis;
        request = rereadSettings.request();
        partition = new SourcePartition(
                BinlogOffsets.partition(settings.topicPrefix()), stored == null ? Map.of() : BinlogOffsets.of(stored));
        states = new TableStates(stored == null ? StoredTableStates.NONE : stored.tables(), settings.tolerance());

        sweeps = new SweepSender<>(emitter, state -> partition, states::markChanged, this::repartitioned);

        queue = new RereadQueue(rereadSettings, pacer, sweeps, metrics);
        rereads = new RereadCoordinator(queue, reader, millis);
        states.all().forEach(sweeps::resume);
        states.all().forEach(queue::update);
    }

    public void accept(TaskMessage message) {
        if (message instanceof TaskMessage.Connected connected) {
            long floor = stored == null ? 0 : stored.nextRunAtLeast(System.currentTimeMillis());
            emitter.beginRun(Math.max(connected.serverNanos(), floor));
            serverAheadMillis = connected.serverNanos() / 1_000_000 - System.currentTimeMillis();
        } else if (message instanceof BinlogBatch batch) {
            batch.items().forEach(this::apply);
            if (place == null && (stored == null || !stored.request().equals(request.digest()))) {
                applyRequest(); // The first batch has defined every table.
            }
            place = batch.place();
            metrics.reachedCommit(batch.commitMillis() == 0 ? 0 : batch.commitMillis() - serverAheadMillis);
        } else if (message instanceof TaskMessage.Answer answer) {
            Moment now = Moment.outsideTheLog(System.currentTimeMillis() + serverAheadMillis);
            boolean isChunk =
                    answer instanceof TaskMessage.Rows read && read.extent() instanceof TaskMessage.ChunkExtent;
            rereads.accept(
                    answer,
                    (state, rows, then) ->
                            emit(state, state.table(), now, rows, isChunk ? state.skippingPass() : 0, then));
        }
        if (place != null) {
            rereads.advance(place.barrier(), emitter.nextSeq());
            checkpoint(place.position());
        }
    }

    /** Sends the sweeps, reads and heartbeats that acknowledgements or the clock have made due. */
    public void advance() {
        if (place != null) {
            emitter.collectReceipts();
            sweeps.advance();
            rereads.advance(place.barrier(), emitter.nextSeq());
            checkpoint(place.position());
            emitter.heartbeatIfDue(millis.getAsLong());
        }
    }

    /** Whether no re-read or sweep is pending. */
    public boolean isIdle() {
        return rereads.isIdle() && sweeps.isIdle();
    }

    /** Whether every table has been read and swept. */
    public boolean isSettled() {
        return isIdle() && latest != null && latest.tables().unsettled() == 0;
    }

    /** Sends the last checkpoint in a heartbeat, when the task will send nothing more. */
    public void finish() {
        emitter.heartbeat();
    }

    /** Gives the emitter a new offset for its records to carry, if anything has changed since the last one. */
    @SuppressWarnings("ReferenceEquality") // TableStates returns the same object while nothing differs.
    private void checkpoint(BinlogPosition position) {
        StoredTableStates tables = states.save();
        String hidden = hiddenColumns.get();
        long seq = emitter.nextSeq();
        if (latest == null
                || latest.seq() != seq
                || latest.tables() != tables
                || !latest.position().equals(position)
                || !latest.hiddenColumns().equals(hidden)) {
            latest = new BinlogCheckpoint(position, tables, request.digest(), seq, System.currentTimeMillis(), hidden);
            emitter.reach(partition, BinlogOffsets.of(latest));
        }
    }

    private void apply(BinlogItem item) {
        if (item instanceof BinlogItem.Changes rows) {
            TableState state = states.of(rows.table().id());
            emit(state, rows.table(), rows.moment(), rows.changes(), 0, receipt -> {});
            rereads.supersede(state, rows.changes());
        } else if (item instanceof BinlogItem.StaleKeys stale) {
            states.existing(stale.tableId()).ifPresent(state -> queue.addKeys(state, stale.keys(), stale.reason()));
        } else if (item instanceof BinlogItem.StaleTable stale) {
            states.existing(stale.tableId()).ifPresent(state -> queue.addPass(state, stale.reason()));
        } else if (item instanceof BinlogItem.AllStale stale) {
            states.all().forEach(state -> readAgain(state, stale.reason()));
        } else if (item instanceof BinlogItem.Truncated truncated) {
            empty(states.of(truncated.tableId()), "it was truncated");
        } else if (item instanceof BinlogItem.Defined defined) {
            define(defined.table(), defined.reason());
        } else if (item instanceof BinlogItem.InDoubt doubted) {
            TableState state = states.of(doubted.tableId());
            state.doubt();
            rereads.interrupt(state);
        } else if (item instanceof BinlogItem.Troubled troubled) {
            TableState state = states.of(troubled.tableId());
            state.leaveOut(troubled.trouble(), troubled.remains());
            rereads.interrupt(state);
        } else if (item instanceof BinlogItem.CreationTime created) {
            states.setCreationTime(created.tableId(), created.seconds());
        } else if (item instanceof BinlogItem.Dropped dropped) {
            TableState state = states.of(dropped.tableId());
            state.drop(dropped.remains());

            empty(state, "it was dropped");
        }
    }

    private void define(Relation table, @Nullable RereadReason reason) {
        TableState state = states.of(table.id());
        if (state.partitions() == 0) {
            sweeps.doubt(state); // Any documents that it has may be from another server.
        }
        state.define(table, reason != null);
        rereads.interrupt(state);
        if (reason != null) {
            queue.addPass(state, reason);
        }
    }

    /**
     * A server in doubt may be empty, and a key without a row is sent as a delete. So the keys that wait are left to the
     * pass, whose sweep is held if it would take too much.
     */
    private void readAgain(TableState state, RereadReason reason) {
        if (reason.doubtsServer()) {
            state.forgetKeys();
            rereads.interrupt(state);
        }
        queue.addPass(state, reason);
    }

    /** With more partitions, a row's delete can overtake its insert. A pass and its sweep repair that. */
    private void repartitioned(TableState state) {
        queue.addPass(state, RereadReason.REPARTITIONED);
    }

    private void empty(TableState state, String reason) {
        state.forgetReads();
        rereads.interrupt(state);
        sweeps.emptied(state, reason);
    }

    /** The keys of a table that is not readable now are skipped, because it gets a pass anyway. */
    private void applyRequest() {
        warnOfUnmatchedPatterns();
        for (TableState state : states.all()) {
            List<RowKey> keys = state.isReadable() ? request.keysOf(state.table()) : List.of();
            if (request.asksForAllOf(state.id)) {
                sweeps.requireWrites(state);
                queue.addPass(state, RereadReason.REQUESTED);
            } else if (!keys.isEmpty()) {
                queue.addKeys(state, keys, RereadReason.REQUESTED);
            }
        }
    }

    /** Validation lets an absent name pass, because it cannot see in the offset whether that table is held. */
    private void warnOfUnmatchedPatterns() {
        List<String> names = states.all().stream()
                .flatMap(state -> Stream.of(state.id, state.id.withoutShard()))
                .map(TableId::toString)
                .toList();
        for (Pattern pattern : request.tables().each()) {
            if (names.stream().noneMatch(pattern.asMatchPredicate())) {
                String nearest = NearestName.among(pattern.pattern(), names, name -> name)
                        .orElse("none");
                LOG.warn(
                        "'{}' in reread.tables matches no captured table, so it reads nothing."
                                + " The nearest name is {}.",
                        pattern,
                        nearest);
            }
        }
    }

    private void emit(
            TableState state,
            Relation table,
            Moment moment,
            List<KeyedChange> changes,
            long skippingPass,
            Consumer<SendReceipt> whenAcknowledged) {
        emitter.changes(
                partition,
                table.topicSchema(),
                moment,
                changes,
                skippingPass,
                whenAcknowledged.andThen(receipt -> sweeps.note(state, receipt)));
        metrics.emitted(state.id, changes.size());
    }
}
