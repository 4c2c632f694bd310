package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.SweepSender;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What is to be read, and what comes next. Tables take turns, and so do keys and chunks, so nothing starves. */
final class RereadQueue {
    private final RereadSettings settings;
    private final TableStates backlogs;
    private final RereadTimer pace;
    private final SweepSender<TableState> sweeps;
    private final BinlogMetrics metrics;
    private final Set<TableState> forKeys = new LinkedHashSet<>();
    private final Set<TableState> forPass = new LinkedHashSet<>();
    private boolean keysFirst;

    RereadQueue(
            RereadSettings settings,
            TableStates backlogs,
            RereadTimer pace,
            SweepSender<TableState> sweeps,
            BinlogMetrics metrics) {
        this.sweeps = sweeps;
        this.settings = settings;
        this.backlogs = backlogs;
        this.pace = pace;
        this.metrics = metrics;
        backlogs.all().forEach(this::update);
    }

    void addPass(TableState backlog, RereadReason reason) {
        if (!backlog.isGone()
                && ((reason != RereadReason.FIRST_LOAD && reason != RereadReason.REPARTITIONED)
                        || settings.firstLoads())) {
            if (reason.doubtsServer()) {
                sweeps.doubt(backlog);
            }
            backlog.want(reason);
            update(backlog);
        }
    }

    void addKeys(TableState backlog, List<RowKey> keys, RereadReason reason) {
        backlog.stale.addAll(keys);
        metrics.keysQueued(backlog.id, reason, keys.size());
        update(backlog);
    }

    /** After any change to a backlog. */
    void update(TableState backlog) {
        backlogs.touch(backlog);
        list(forKeys, backlog, backlog.keyBytes() > 0);
        list(forPass, backlog, !backlog.isLeftOut() && (backlog.wanted != null || backlog.pass != null));
        if (backlog.isReadable() && !forKeys.contains(backlog) && !forPass.contains(backlog)) {
            backlog.trouble = null; // A lock is no trouble once nothing waits to be read.
        }
        metrics.reportTrouble(backlog.id.toString(), backlog.trouble);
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
        Optional<InFlightRead> flight = keysFirst
                ? keys(barrier).or(() -> chunk(barrier, nextSeq))
                : chunk(barrier, nextSeq).or(() -> keys(barrier));
        flight.ifPresent(next -> keysFirst = next.read instanceof ReadRequest.OfChunk);
        return flight;
    }

    private Optional<InFlightRead> keys(CommitBarrier barrier) {
        return turn(forKeys, backlog -> !backlog.stale.isEmpty() || isRecheckDue(backlog))
                .map(backlog -> {
                    boolean recheck = isRecheckDue(backlog);
                    List<RowKey> keys = (recheck ? backlog.unsettled : backlog.stale).take(ReadRequest.OfKeys.MOST);
                    backlog.reading.addAll(keys);
                    return new InFlightRead(backlog, new ReadRequest.OfKeys(backlog.table(), barrier, keys), recheck);
                });
    }

    private boolean isRecheckDue(TableState backlog) {
        return !backlog.unsettled.isEmpty() && pace.mayRecheck(backlog.id);
    }

    private Optional<InFlightRead> chunk(CommitBarrier barrier, long nextSeq) {
        if (!pace.mayReadChunk()) {
            return Optional.empty();
        }
        return turn(forPass, this::hasChunkDue).map(backlog -> {
            PassProgress pass = backlog.pass == null ? beginPass(backlog, nextSeq) : backlog.pass;
            return new InFlightRead(
                    backlog,
                    new ReadRequest.OfChunk(backlog.table(), barrier, pass.cursor(), pace.askForChunk()),
                    false);
        });
    }

    private boolean hasChunkDue(TableState backlog) {
        return backlog.pass != null || (backlog.wanted != null && pace.mayBeginPass(backlog.id, backlog.wanted));
    }

    private PassProgress beginPass(TableState backlog, long nextSeq) {
        RereadReason reason = Objects.requireNonNull(backlog.wanted);
        PassProgress pass = new PassProgress(nextSeq, backlog.table().fingerprint(), null);
        backlogs.touch(backlog).wanted = null;
        backlog.pass = pass;
        sweeps.beginPass(backlog, nextSeq, reason == RereadReason.REQUESTED, reason.explanation());
        pace.passBegan(backlog.id, reason);
        metrics.passBegan(backlog.id, reason);
        return pass;
    }

    private Optional<TableState> turn(Set<TableState> queue, Predicate<TableState> due) {
        Optional<TableState> first = queue.stream()
                .filter(backlog -> backlog.isReadable() && pace.mayRead(backlog.id) && due.test(backlog))
                .findFirst();
        first.ifPresent(backlog -> {
            queue.remove(backlog);
            queue.add(backlog);
        });
        return first;
    }

    private static void list(Set<TableState> queue, TableState backlog, boolean belongs) {
        if (belongs) {
            queue.add(backlog);
        } else {
            queue.remove(backlog);
        }
    }
}
