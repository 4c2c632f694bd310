package dev.millrace.source.binlog.merge;

import dev.millrace.source.binlog.change.Barrier;
import dev.millrace.source.binlog.change.Read;
import dev.millrace.source.binlog.change.Reason;
import dev.millrace.source.binlog.metrics.SourceMetrics;
import dev.millrace.source.binlog.offset.Pass;
import dev.millrace.source.emit.Key;
import dev.millrace.source.emit.Sweeps;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** What is to be read, and what comes next. Tables take turns, and so do keys and chunks, so nothing starves. */
final class Agenda {
    private final RereadSettings settings;
    private final Backlogs backlogs;
    private final Pace pace;
    private final Sweeps<Backlog> sweeps;
    private final SourceMetrics metrics;
    private final Set<Backlog> forKeys = new LinkedHashSet<>();
    private final Set<Backlog> forPass = new LinkedHashSet<>();
    private boolean keysFirst;

    Agenda(RereadSettings settings, Backlogs backlogs, Pace pace, Sweeps<Backlog> sweeps, SourceMetrics metrics) {
        this.sweeps = sweeps;
        this.settings = settings;
        this.backlogs = backlogs;
        this.pace = pace;
        this.metrics = metrics;
        backlogs.all().forEach(this::update);
    }

    void addPass(Backlog backlog, Reason reason) {
        if (!backlog.isGone()
                && ((reason != Reason.FIRST_LOAD && reason != Reason.REPARTITIONED) || settings.firstLoads())) {
            if (reason.doubtsServer()) {
                sweeps.doubt(backlog);
            }
            backlog.want(reason);
            update(backlog);
        }
    }

    void addKeys(Backlog backlog, List<Key> keys, Reason reason) {
        backlog.stale.addAll(keys);
        metrics.keysQueued(backlog.id, reason, keys.size());
        update(backlog);
    }

    /** After any change to a backlog. */
    void update(Backlog backlog) {
        backlogs.touch(backlog);
        list(forKeys, backlog, backlog.keyBytes() > 0);
        list(forPass, backlog, !backlog.isLeftOut() && (backlog.wanted != null || backlog.pass != null));
        if (backlog.isReadable() && !forKeys.contains(backlog) && !forPass.contains(backlog)) {
            backlog.trouble = null; // A lock is no trouble once nothing waits to be read.
        }
        metrics.reportTrouble(backlog.id.toString(), backlog.trouble);
        if (forKeys.stream().mapToLong(Backlog::keyBytes).sum() > settings.maxKeyBytes()) {
            Backlog largest = forKeys.stream()
                    .max(Comparator.comparingLong(Backlog::keyBytes))
                    .orElseThrow();
            largest.forgetKeys();
            addPass(largest, Reason.TOO_MANY_KEYS);
        }
    }

    boolean isEmpty() {
        return forKeys.isEmpty() && forPass.isEmpty();
    }

    /** Only while no other read is out. {@code nextSeq} bounds the sweep of a pass that begins with this read. */
    Optional<Flight> next(Barrier barrier, long nextSeq) {
        Optional<Flight> flight = keysFirst
                ? keys(barrier).or(() -> chunk(barrier, nextSeq))
                : chunk(barrier, nextSeq).or(() -> keys(barrier));
        flight.ifPresent(next -> keysFirst = next.read instanceof Read.OfChunk);
        return flight;
    }

    private Optional<Flight> keys(Barrier barrier) {
        return turn(forKeys, backlog -> !backlog.stale.isEmpty() || isRecheckDue(backlog))
                .map(backlog -> {
                    boolean recheck = isRecheckDue(backlog);
                    List<Key> keys = (recheck ? backlog.unsettled : backlog.stale).take(Read.OfKeys.MOST);
                    backlog.reading.addAll(keys);
                    return new Flight(backlog, new Read.OfKeys(backlog.table(), barrier, keys), recheck);
                });
    }

    private boolean isRecheckDue(Backlog backlog) {
        return !backlog.unsettled.isEmpty() && pace.mayRecheck(backlog.id);
    }

    private Optional<Flight> chunk(Barrier barrier, long nextSeq) {
        if (!pace.mayReadChunk()) {
            return Optional.empty();
        }
        return turn(forPass, this::hasChunkDue).map(backlog -> {
            Pass pass = backlog.pass == null ? beginPass(backlog, nextSeq) : backlog.pass;
            return new Flight(
                    backlog, new Read.OfChunk(backlog.table(), barrier, pass.cursor(), pace.askForChunk()), false);
        });
    }

    private boolean hasChunkDue(Backlog backlog) {
        return backlog.pass != null || (backlog.wanted != null && pace.mayBeginPass(backlog.id, backlog.wanted));
    }

    private Pass beginPass(Backlog backlog, long nextSeq) {
        Reason reason = Objects.requireNonNull(backlog.wanted);
        Pass pass = new Pass(nextSeq, backlog.table().fingerprint(), null);
        backlogs.touch(backlog).wanted = null;
        backlog.pass = pass;
        sweeps.beginPass(backlog, nextSeq, reason == Reason.REQUESTED, reason.explanation());
        pace.passBegan(backlog.id, reason);
        metrics.passBegan(backlog.id, reason);
        return pass;
    }

    private Optional<Backlog> turn(Set<Backlog> queue, Predicate<Backlog> due) {
        Optional<Backlog> first = queue.stream()
                .filter(backlog -> backlog.isReadable() && pace.mayRead(backlog.id) && due.test(backlog))
                .findFirst();
        first.ifPresent(backlog -> {
            queue.remove(backlog);
            queue.add(backlog);
        });
        return first;
    }

    private static void list(Set<Backlog> queue, Backlog backlog, boolean belongs) {
        if (belongs) {
            queue.add(backlog);
        } else {
            queue.remove(backlog);
        }
    }
}
