package dev.millrace.source.poll.engine;

import dev.millrace.core.ErrorTolerance;
import dev.millrace.core.SourceBlock.Moment;
import dev.millrace.source.emit.Emitter;
import dev.millrace.source.emit.Feed;
import dev.millrace.source.emit.Seqs;
import dev.millrace.source.emit.Sweepable;
import dev.millrace.source.emit.Sweeps;
import dev.millrace.source.emit.Track;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns deliveries into records, sweeps and offsets, on the task's thread. */
final class Relay {
    private final Emitter emitter;
    private final long heartbeatMillis;
    private final Partitions partitions;
    private final PullMetrics metrics;
    private final Sweeps<Standing> sweeps;
    private final Map<String, Standing> byName = new HashMap<>();
    private final Set<Standing> changed = new LinkedHashSet<>();
    /** Also while records flow, since a transform may drop them and their offsets with them. */
    private final Set<Track> awaitingBeat = new LinkedHashSet<>();

    private final Track list;
    private long serverAheadMillis;
    private long nextBeatAt = Long.MIN_VALUE;

    Relay(Emitter emitter, Partitions partitions, PullMetrics metrics) {
        this.emitter = emitter;
        this.partitions = partitions;
        this.metrics = metrics;
        heartbeatMillis = emitter.settings().heartbeatMillis();
        // New partitions need no pass of their own here, since only passes find deletes anyway.
        sweeps = new Sweeps<>(
                emitter, emitter.settings().sweeps(), standing -> standing.track, changed::add, standing -> {});
        list = new Track(partitions.list(), Map.of());
    }

    void accept(Delivery delivery) {
        long now = System.currentTimeMillis();
        if (delivery instanceof Delivery.Clock clock) {
            emitter.beginRun(clock.serverNanos());
            serverAheadMillis = clock.serverNanos() / 1_000_000 - now;
        } else if (delivery instanceof Delivery.Stored stored) {
            Offset offset = stored.offset();
            emitter.outrank(Seqs.above(offset.number(Offset.SEQ), offset.number(Offset.MILLIS), now));
            byName.put(
                    stored.name(),
                    new Standing(
                            new Track(partitions.of(stored.name()), offset.fields()),
                            offset,
                            emitter.settings().tolerance()));
        } else if (delivery instanceof Delivery.Rows rows) {
            emit(Objects.requireNonNull(byName.get(rows.name())), rows, now + serverAheadMillis);
        } else if (delivery instanceof Delivery.State update) {
            Standing standing = Objects.requireNonNull(byName.get(update.name()));
            standing.state = update.state();
            checkpoint(standing);
        } else if (delivery instanceof Delivery.Listed listed) {
            emitter.reach(list, listed.offset());
            awaitingBeat.add(list);
        }
    }

    /** Does what acknowledgements and the clock have made due. */
    void advance(long steadyMillis) {
        emitter.collectReceipts();
        sweeps.advance();
        List.copyOf(changed).forEach(this::checkpoint);
        if (heartbeatMillis > 0 && steadyMillis >= nextBeatAt && !awaitingBeat.isEmpty()) {
            awaitingBeat.forEach(emitter::heartbeat);
            awaitingBeat.clear();
            nextBeatAt = steadyMillis + heartbeatMillis;
        }
    }

    boolean isIdle() {
        return sweeps.isIdle();
    }

    private void emit(Standing standing, Delivery.Rows rows, long serverMillis) {
        boolean isFirst = standing.feed == null;
        standing.feed = rows.feed();
        Offset state = new Offset(rows.state());
        if (state.flag(Offset.GONE)) {
            standing.passBelow = 0;
            sweeps.emptied(standing, "it is gone");
        } else if (isAnotherServer(new Offset(standing.state), state)) {
            sweeps.doubt(standing);
        }
        if (rows.beginsPass()) {
            if (standing.partitions() == 0) {
                sweeps.doubt(standing); // No offset tells where any documents that it has already came from.
            }
            standing.passBelow = emitter.nextSeq();
            boolean isRequested = state.flag(Offset.REQUESTED);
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

    private static boolean isAnotherServer(Offset before, Offset now) {
        String server = before.text(Offset.SERVER);
        return !server.isEmpty() && !server.equals(now.text(Offset.SERVER));
    }

    private void checkpoint(Standing standing) {
        Map<String, Object> offset = new LinkedHashMap<>(standing.state);
        offset.put(Offset.VERSION, Offset.CURRENT_VERSION);
        offset.put(Offset.PASS_BELOW, standing.passBelow);
        offset.put(Offset.SWEEP_BELOW, standing.sweepBelow());
        offset.put(Offset.SWEEPS, standing.sweepState());
        offset.put(Offset.PARTITIONS, (long) standing.partitions());
        offset.put(Offset.SEQ, emitter.nextSeq());
        offset.put(Offset.MILLIS, System.currentTimeMillis());
        emitter.reach(standing.track, offset);
        awaitingBeat.add(standing.track);
        changed.remove(standing);
    }

    /** Where the records of one table have got to. */
    private static final class Standing extends Sweepable {
        final Track track;
        Map<String, ?> state;
        /** The next seq when the running pass began: a document that is still older at its end has no row. */
        long passBelow;

        @Nullable
        Feed feed;

        Standing(Track track, Offset stored, ErrorTolerance tolerance) {
            super(
                    stored.number(Offset.SWEEP_BELOW),
                    (int) stored.number(Offset.PARTITIONS),
                    stored.text(Offset.SWEEPS),
                    tolerance);
            this.track = track;
            state = stored.fields();
            passBelow = stored.number(Offset.PASS_BELOW);
        }

        @Override
        public boolean isAddressable() {
            return feed != null;
        }

        @Override
        public Feed feed() {
            return Objects.requireNonNull(feed);
        }

        @Override
        public String toString() {
            return feed().topic();
        }
    }
}
