package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.SweepSender;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What is to be read, and what comes next. Tables take turns, and so do keys and chunks, so nothing starves. */
final class RereadQueue {
    private final RereadSettings settings;

    private final RereadTimer timer;
    private final SweepSender<TableState> sweeps;
    private final BinlogMetrics metrics;
    private final Set<TableState> forKeys = new LinkedHashSet<>();
    private final Set<TableState> forPass = new LinkedHashSet<>();
    private boolean keysFirst;

    RereadQueue(
            RereadSettings settings,
            TableStates states,
            RereadTimer timer,
            SweepSender<TableState> sweeps,
            BinlogMetrics metrics) {
        this.sweeps = sweeps;
        this.settings = settings;

        this.timer = timer;
        this.metrics = metrics;
        states.all().forEach(this::update);
    }

    void addPass(TableState state, RereadReason reason) {
        if (!state.isGone()
                && ((reason != RereadReason.FIRST_LOAD && reason != RereadReason.REPARTITIONED)
                        || settings.firstLoads())) {
            if (reason.doubtsServer()) {
                sweeps.doubt(state);
            }
            state.queuePass(reason);
            update(state);
        }
    }

    void addKeys(TableState state, List<RowKey> keys, RereadReason reason) {
        state.queueKeys(keys, false);
        metrics.keysQueued(state.id, reason, keys.size());
        update(state);
    }

    /** After any change to a backlog. */
    void update(TableState state) {

        setQueued(forKeys, state, state.keyBytes() > 0);
        setQueued(forPass, state, state.needsPass());
        if (state.isReadable() && !forKeys.contains(state) && !forPass.contains(state)) {
            state.setLocked(false); // A lock is no trouble once nothing waits to be read.
        }
        metrics.reportTrouble(state.id.toString(), state.trouble());
        if (forKeys.stream().mapToLong(TableState::keyBytes).sum() > settings.maxKeyBytes()) {
            TableState largest = forKeys.stream()
                    .max(Comparator.comparingLong(TableState::keyBytes))
                    .orElseThrow();
            largest.forgetKeys();
            addPass(largest, RereadReason.TOO_MANY_KEYS);
        }
    }

    boolean isEmpty() {
        return forKeys.isEmpty() && forPass.isEmpty();
    }

    /** Only while no other read is out. {@code nextSeq} bounds the sweep of a pass that begins with this read. */
    Optional<InFlightRead> next(CommitBarrier barrier, long nextSeq) {
        Optional<InFlightRead> inFlight = keysFirst
                ? keys(barrier).or(() -> chunk(barrier, nextSeq))
                : chunk(barrier, nextSeq).or(() -> keys(barrier));
        inFlight.ifPresent(next -> keysFirst = next.read instanceof ReadRequest.OfChunk);
        return inFlight;
    }

    private Optional<InFlightRead> keys(CommitBarrier barrier) {
        return takeTurn(forKeys, state -> state.hasKeys(false) || isRecheckDue(state))
                .map(state -> {
                    boolean recheck = isRecheckDue(state);
                    List<RowKey> keys = state.takeKeys(recheck);
                    return new InFlightRead(state, new ReadRequest.OfKeys(state.table(), barrier, keys), recheck);
                });
    }

    private boolean isRecheckDue(TableState state) {
        return state.hasKeys(true) && timer.mayRecheck(state.id);
    }

    private Optional<InFlightRead> chunk(CommitBarrier barrier, long nextSeq) {
        if (!timer.mayReadChunk()) {
            return Optional.empty();
        }
        return takeTurn(forPass, this::hasChunkDue).map(state -> {
            if (!state.isInPass()) {
                beginPass(state, nextSeq);
            }
            String after = state.pass().cursor();
            return new InFlightRead(
                    state, new ReadRequest.OfChunk(state.table(), barrier, after, timer.askForChunk()), false);
        });
    }

    private boolean hasChunkDue(TableState state) {
        return state.isInPass() || state.wantsPass(reason -> timer.mayBeginPass(state.id, reason));
    }

    private void beginPass(TableState state, long nextSeq) {
        RereadReason reason = state.beginPass(nextSeq);
        sweeps.beginPass(state, nextSeq, reason == RereadReason.REQUESTED, reason.explanation());
        timer.passBegan(state.id, reason);
        metrics.passBegan(state.id, reason);
    }

    private Optional<TableState> takeTurn(Set<TableState> queue, Predicate<TableState> due) {
        Optional<TableState> first = queue.stream()
                .filter(state -> state.isReadable() && timer.mayRead(state.id) && due.test(state))
                .findFirst();
        first.ifPresent(state -> {
            queue.remove(state);
            queue.add(state);
        });
        return first;
    }

    private static void setQueued(Set<TableState> queue, TableState state, boolean belongs) {
        if (belongs) {
            queue.add(state);
        } else {
            queue.remove(state);
        }
    }
}
