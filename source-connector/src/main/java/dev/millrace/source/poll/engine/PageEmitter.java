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
import org.jspecify.annotations.Nullable;

/** Turns deliveries into records, sweeps and offsets, on the task's thread. */
final class PageEmitter {
    private final RecordEmitter emitter;

    private final PollPartitions partitions;
    private final PollingMetrics metrics;
    private final SweepSender<Standing> sweeps;
    private final Map<String, Standing> byName = new HashMap<>();
    private final Set<Standing> changed = new LinkedHashSet<>();

    private final SourcePartition list;
    private long serverAheadMillis;

    PageEmitter(RecordEmitter emitter, PollPartitions partitions, PollingMetrics metrics) {
        this.emitter = emitter;
        this.partitions = partitions;
        this.metrics = metrics;

        // New partitions need no pass of their own here, since only passes find deletes anyway.
        sweeps = new SweepSender<>(
                emitter, emitter.settings().sweeps(), standing -> standing.track, changed::add, standing -> {});
        list = new SourcePartition(partitions.list(), Map.of());
    }

    void accept(PollMessage delivery) {
        long now = System.currentTimeMillis();
        if (delivery instanceof PollMessage.Clock clock) {
            emitter.beginRun(clock.serverNanos());
            serverAheadMillis = clock.serverNanos() / 1_000_000 - now;
        } else if (delivery instanceof PollMessage.Stored stored) {
            StoredOffset offset = stored.offset();
            emitter.outrank(
                    StoredOffset.seqFloor(offset.number(StoredOffset.SEQ), offset.number(StoredOffset.MILLIS), now));
            byName.put(
                    stored.name(),
                    new Standing(
                            new SourcePartition(partitions.of(stored.name()), offset.fields()),
                            offset,
                            emitter.settings().tolerance()));
        } else if (delivery instanceof PollMessage.Rows rows) {
            emit(Objects.requireNonNull(byName.get(rows.name())), rows, now + serverAheadMillis);
        } else if (delivery instanceof PollMessage.State update) {
            Standing standing = Objects.requireNonNull(byName.get(update.name()));
            standing.state = update.state();
            checkpoint(standing);
        } else if (delivery instanceof PollMessage.Listed listed) {
            emitter.reach(list, listed.offset());
        }
    }

    /** Does what acknowledgements and the clock have made due. */
    void advance(long steadyMillis) {
        emitter.collectReceipts();
        sweeps.advance();
        List.copyOf(changed).forEach(this::checkpoint);
        emitter.heartbeatIfDue(steadyMillis);
    }

    boolean isIdle() {
        return sweeps.isIdle();
    }

    private void emit(Standing standing, PollMessage.Rows rows, long serverMillis) {
        boolean isFirst = standing.feed == null;
        standing.feed = rows.feed();
        StoredOffset state = new StoredOffset(rows.state());
        if (state.flag(PollOffsets.GONE)) {
            standing.passBelow = 0;
            sweeps.emptied(standing, "it is gone");
        } else if (isAnotherServer(new StoredOffset(standing.state), state)) {
            sweeps.doubt(standing);
        }
        if (rows.beginsPass()) {
            if (standing.partitions() == 0) {
                sweeps.doubt(standing); // No offset tells where any documents that it has already came from.
            }
            standing.passBelow = emitter.nextSeq();
            boolean isRequested = state.flag(PollOffsets.REQUESTED);
            sweeps.beginPass(
                    standing,
                    standing.passBelow,
                    isRequested,
                    isRequested ? "the reread settings ask for it" : "a pass is due");
        }
        if (!rows.changes().isEmpty()) {
            emitter.changes(
                    standing.track,
                    rows.feed(),
                    Moment.outsideTheLog(serverMillis),
                    rows.changes(),
                    receipt -> sweeps.note(standing, receipt));
            metrics.emitted(rows.name(), rows.changes().size());
        }
        if (rows.endsPass()) {
            sweeps.endPass(standing, standing.passBelow);
            standing.passBelow = 0;
        } else if (isFirst) {
            sweeps.resume(standing);
        }
        standing.state = rows.state();
        checkpoint(standing);
    }

    private static boolean isAnotherServer(StoredOffset before, StoredOffset now) {
        String server = before.text(PollOffsets.SERVER);
        return !server.isEmpty() && !server.equals(now.text(PollOffsets.SERVER));
    }

    private void checkpoint(Standing standing) {
        Map<String, Object> offset = new LinkedHashMap<>(standing.state);
        offset.put(StoredOffset.VERSION, StoredOffset.CURRENT_VERSION);
        offset.put(PollOffsets.PASS_BELOW, standing.passBelow);
        offset.put(PollOffsets.SWEEP_BELOW, standing.sweepBelow());
        offset.put(PollOffsets.SWEEPS, standing.sweepState());
        offset.put(PollOffsets.PARTITIONS, (long) standing.partitions());
        offset.put(StoredOffset.SEQ, emitter.nextSeq());
        offset.put(StoredOffset.MILLIS, System.currentTimeMillis());
        emitter.reach(standing.track, offset);

        changed.remove(standing);
    }

    /** Where the records of one table have got to. */
    private static final class Standing extends SweptTable {
        final SourcePartition track;
        Map<String, ?> state;
        /** The next seq when the running pass began: a document that is still older at its end has no row. */
        long passBelow;

        @Nullable
        TopicSchema feed;

        Standing(SourcePartition track, StoredOffset stored, ErrorTolerance tolerance) {
            super(
                    stored.number(PollOffsets.SWEEP_BELOW),
                    (int) stored.number(PollOffsets.PARTITIONS),
                    stored.text(PollOffsets.SWEEPS),
                    tolerance);
            this.track = track;
            state = stored.fields();
            passBelow = stored.number(PollOffsets.PASS_BELOW);
        }

        @Override
        public boolean isAddressable() {
            return feed != null;
        }

        @Override
        public TopicSchema feed() {
            return Objects.requireNonNull(feed);
        }

        @Override
        public String toString() {
            return feed().topic();
        }
    }
}
