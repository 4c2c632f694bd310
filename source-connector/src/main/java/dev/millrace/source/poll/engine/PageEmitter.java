package dev.millrace.source.poll.engine;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.source.emit.RecordEmitter;
import dev.millrace.source.emit.SourcePartition;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.SweepSender;
import dev.millrace.source.emit.SweptTable;
import dev.millrace.source.emit.TopicSchema;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Turns the reading thread's messages into records, sweeps and offsets, on the task's thread. */
final class PageEmitter {
    private final RecordEmitter emitter;
    private final PollPartitions partitions;
    private final PollingMetrics metrics;
    private final SweepSender<PolledTable> sweeps;
    private final Map<String, PolledTable> byName = new HashMap<>();
    private final Set<PolledTable> changed = new LinkedHashSet<>();
    private final SourcePartition list;
    private long serverAheadMillis;

    PageEmitter(RecordEmitter emitter, PollPartitions partitions, PollingMetrics metrics) {
        this.emitter = emitter;
        this.partitions = partitions;
        this.metrics = metrics;

        // New partitions need no pass of their own here, since only passes find deletes anyway.
        sweeps = new SweepSender<>(emitter, table -> table.source, changed::add, table -> {});
        list = new SourcePartition(partitions.list(), Map.of());
    }

    void accept(PollMessage message) {
        long now = System.currentTimeMillis();
        if (message instanceof PollMessage.Clock clock) {
            emitter.beginRun(clock.serverNanos());
            serverAheadMillis = clock.serverNanos() / 1_000_000 - now;
        } else if (message instanceof PollMessage.Stored stored) {
            StoredOffset offset = stored.offset();
            emitter.outrank(
                    StoredOffset.seqFloor(offset.number(StoredOffset.SEQ), offset.number(StoredOffset.MILLIS), now));
            SourcePartition source = new SourcePartition(partitions.of(stored.name()), offset.fields());
            ErrorTolerance tolerance = emitter.settings().tolerance();
            byName.put(stored.name(), new PolledTable(source, offset, tolerance));
        } else if (message instanceof PollMessage.Rows rows) {
            emit(Objects.requireNonNull(byName.get(rows.name())), rows, now + serverAheadMillis);
        } else if (message instanceof PollMessage.State update) {
            PolledTable table = Objects.requireNonNull(byName.get(update.name()));
            table.state = update.state();
            checkpoint(table);
        } else if (message instanceof PollMessage.Listed listed) {
            emitter.reach(list, listed.offset());
        }
    }

    /** Sends the sweeps, offsets and heartbeats that are due. */
    void advance(long steadyMillis) {
        emitter.collectReceipts();
        sweeps.advance();
        List.copyOf(changed).forEach(this::checkpoint);
        emitter.heartbeatIfDue(steadyMillis);
    }

    boolean isIdle() {
        return sweeps.isIdle();
    }

    private void emit(PolledTable table, PollMessage.Rows rows, long serverMillis) {
        boolean isFirst = table.define(rows.topicSchema());
        StoredOffset state = new StoredOffset(rows.state());
        if (state.flag(PollOffsets.GONE)) {
            table.passBelow = 0;
            sweeps.emptied(table, "it is gone");
        } else if (mayBeAnotherServer(new StoredOffset(table.state), state)) {
            sweeps.doubt(table);
        }
        if (rows.beginsPass()) {
            if (table.partitions() == 0) {
                sweeps.doubt(table); // Without an offset, its existing documents may be another server's.
            }
            table.passBelow = emitter.nextSeq();
            boolean isRequested = state.flag(PollOffsets.REQUESTED);
            String reason = isRequested ? "the reread settings ask for it" : "a pass is due";
            sweeps.beginPass(table, table.passBelow, isRequested, reason);
        }
        if (!rows.changes().isEmpty()) {
            emitter.changes(
                    table.source,
                    rows.topicSchema(),
                    Moment.outsideTheLog(serverMillis),
                    rows.changes(),
                    table.skippingPass(),
                    rows.whenAcknowledged().andThen(receipt -> sweeps.note(table, receipt)));
            metrics.emitted(rows.name(), rows.changes().size());
        }
        if (rows.endsPass()) {
            sweeps.endPass(table, table.passBelow);
            table.passBelow = 0;
        } else if (isFirst) {
            sweeps.resume(table);
        }
        table.state = rows.state();
        checkpoint(table);
    }

    private static boolean mayBeAnotherServer(StoredOffset before, StoredOffset now) {
        String server = before.text(PollOffsets.SERVER);
        if (server.equals(PolledServer.UNIDENTIFIED)) {
            // Then the only sign of another server is that the table itself is a different one.
            return !before.text(PollOffsets.IDENTITY).equals(now.text(PollOffsets.IDENTITY));
        }
        return !server.isEmpty() && !server.equals(now.text(PollOffsets.SERVER));
    }

    private void checkpoint(PolledTable table) {
        Map<String, Object> offset = new LinkedHashMap<>(table.state);
        offset.put(StoredOffset.VERSION, StoredOffset.CURRENT_VERSION);
        offset.put(PollOffsets.PASS_BELOW, table.passBelow);
        offset.put(PollOffsets.SWEEP_BELOW, table.sweepBelow());
        offset.put(PollOffsets.SWEEPS, table.sweepState());
        offset.put(PollOffsets.PARTITIONS, (long) table.partitions());
        offset.put(StoredOffset.SEQ, emitter.nextSeq());
        offset.put(StoredOffset.MILLIS, System.currentTimeMillis());
        emitter.reach(table.source, offset);
        changed.remove(table);
    }

    /** The state that the task's thread keeps for one table. */
    private static final class PolledTable extends SweptTable {
        final SourcePartition source;
        Map<String, ?> state;
        /** The next seq when the running pass began: a document that is still older at its end has no row. */
        long passBelow;

        PolledTable(SourcePartition source, StoredOffset stored, ErrorTolerance tolerance) {
            super(
                    stored.number(PollOffsets.SWEEP_BELOW),
                    (int) stored.number(PollOffsets.PARTITIONS),
                    stored.text(PollOffsets.SWEEPS),
                    tolerance);
            this.source = source;
            state = stored.fields();
            passBelow = stored.number(PollOffsets.PASS_BELOW);
        }

        /** Returns whether this is the first topic schema of this run. */
        boolean define(TopicSchema schema) {
            boolean isFirst = topicSchema == null;
            topicSchema = schema;
            return isFirst;
        }

        @Override
        public String toString() {
            return Objects.requireNonNull(topicSchema).ownTopic();
        }
    }
}
