package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.Destination;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Decides what is sent when. Writes to one subject go out in order through any retries, and those that wait together
 * collapse into one. It has no thread and no clock: callers hold a lock, and pass the time in milliseconds.
 */
public final class WriteScheduler implements WorkQueue {
    /** Work that waits for one index does not count against the buffer, until all work fills this many buffers. */
    private static final int BUFFERS_WITH_TROUBLE = 4;

    private final BulkSettings limits;
    private final AdaptiveBatchSize stride;
    private final SinkCounters tally;
    private final RandomGenerator random;
    private final Map<TopicPartition, PartitionQueue> lanes = new HashMap<>();
    private final Map<Object, QueuedWork> lastBySubject = new HashMap<>();
    private final Deque<QueuedWork> ready = new ArrayDeque<>();
    private final Queue<WorkBatch> parked = new PriorityQueue<>(Comparator.comparingLong(job -> job.due));
    private final Set<WorkBatch> flying = new HashSet<>();
    private final List<Rejected> rejected = new ArrayList<>();
    /** Lanes with blocked entries or rejected writes. */
    private final Set<PartitionQueue> troubled = new HashSet<>();

    private final boolean keepsRejected;
    private long retryRejectedAt = Long.MAX_VALUE;
    private long bytes;
    private long flyingBytes;
    private long lastSent;

    private record Rejected(QueuedWork entry, String reason) {}

    /** With {@code keepsRejected}, a rejected write holds back its commit and is tried again. Otherwise it is given up. */
    public WriteScheduler(BulkSettings limits, boolean keepsRejected, SinkCounters tally, RandomGenerator random) {
        this.keepsRejected = keepsRejected;
        this.limits = limits;
        this.tally = tally;
        this.random = random;
        stride = new AdaptiveBatchSize(limits);
    }

    @Override
    public void submit(List<? extends IndexWork> work) {
        work.forEach(this::add);
    }

    void add(IndexWork work) {
        PartitionQueue lane = lanes.computeIfAbsent(work.receipt().partition(), PartitionQueue::new);
        count(lane, work.bytes());
        if (lane.backlog.isEmpty() && lane.canStart(work)) {
            start(lane, work);
        } else {
            lane.backlog.add(work);
        }
    }

    /** The next job to run, if its time has come. */
    public @Nullable WorkBatch take(long now) {
        if (retryRejectedAt <= now) {
            retryRejected(now);
        }
        while (nextJobDue() <= now) {
            WorkBatch job = !parked.isEmpty() && parked.element().due <= now ? parked.remove() : batch(now);
            List<QueuedWork> wanted = new ArrayList<>(job.entries.size());
            for (QueuedWork entry : job.entries) {
                if (entry.lane.revoked) {
                    retire(entry);
                } else {
                    entry.sent = true;
                    flyingBytes += entry.work.bytes();
                    wanted.add(entry);
                }
            }
            if (!wanted.isEmpty()) {
                WorkBatch taken = new WorkBatch(wanted, job.failures, now);
                flying.add(taken);
                return taken;
            }
        }
        return null;
    }

    /** When {@link #take} will have something, unless more happens first. Only a busy sink lingers. */
    public long nextDue() {
        return Math.min(retryRejectedAt, nextJobDue());
    }

    private long nextJobDue() {
        if (flying.size() >= stride.inFlight()) {
            return Long.MAX_VALUE;
        }
        long retry = parked.isEmpty() ? Long.MAX_VALUE : parked.element().due;
        if (ready.isEmpty()) {
            return retry;
        }
        boolean full = ready.size() >= stride.batchSize() || flowingBytes() - flyingBytes >= limits.batchBytes();
        return full || flying.isEmpty() ? Long.MIN_VALUE : Math.min(retry, lastSent + limits.lingerMillis());
    }

    /** Throws if an outcome says to stop. The work concerned then stays unfinished, and its offset uncommitted. */
    public void finish(WorkBatch job, List<WriteOutcome> outcomes, long now) {
        flying.remove(job);
        List<QueuedWork> again = new ArrayList<>();
        Map<Destination, List<QueuedWork>> blocked = new LinkedHashMap<>();
        String fatal = null;
        for (int i = 0; i < outcomes.size(); i++) {
            QueuedWork entry = job.entries.get(i);
            WriteOutcome outcome = outcomes.get(i);
            flyingBytes -= entry.work.bytes();
            if (outcome.isSettled()) {
                settle(entry, outcome);
            } else if (outcome.verdict() == WriteOutcome.Verdict.REJECT) {
                reject(entry, outcome.reason(), now);
            } else if (outcome.isOfOneIndex()) {
                entry.lane.blocked.put(entry, outcome.reason());
                troubled.add(entry.lane);
                // A failed look-up fails its whole job, so each table tries again on its own.
                blocked.computeIfAbsent(entry.work.destination(), unused -> new ArrayList<>())
                        .add(entry);
            } else if (outcome.verdict() == WriteOutcome.Verdict.RETRY) {
                again.add(entry);
            } else {
                fatal = outcome.reason() + " It stopped at " + entry.work.receipt() + ".";
            }
        }
        park(again, job.failures + 1, now);
        blocked.values().forEach(entries -> park(entries, job.failures + 1, now));
        if (fatal != null) {
            throw new ConnectException(fatal);
        }
    }

    @Override
    public List<RejectedRecord> takeRejections() {
        List<RejectedRecord> taken = rejected.stream()
                .filter(one -> !one.entry.lane.revoked)
                .map(one ->
                        new RejectedRecord(one.entry.work.receipt(), one.reason, ((RowWrite) one.entry.work).rowHash()))
                .toList();
        rejected.clear();
        return taken;
    }

    @Override
    public long firstUnfinished(TopicPartition partition) {
        PartitionQueue lane = lanes.get(partition);
        return lane == null ? Long.MAX_VALUE : Math.min(firstUnanswered(partition), lane.rejected.firstOffset());
    }

    @Override
    public long firstUnanswered(TopicPartition partition) {
        PartitionQueue lane = lanes.get(partition);
        return rejected.stream()
                .filter(one -> one.entry.lane == lane)
                .mapToLong(one -> one.entry.offset)
                .reduce(lane == null ? Long.MAX_VALUE : lane.firstUnfinished(), Math::min);
    }

    @Override
    public Map<TopicPartition, PartitionTrouble> troubles() {
        troubled.removeIf(lane -> lane.revoked || (lane.blocked.isEmpty() && lane.rejected.size() == 0));
        Map<TopicPartition, PartitionTrouble> troubles = new HashMap<>();
        for (PartitionQueue lane : troubled) {
            boolean isPaused = !lane.blocked.isEmpty() || lane.rejected.bytes() > limits.bufferBytes() / 2;
            String reason = lane.blocked.values().stream().findFirst().orElseGet(lane.rejected::firstMessage);
            troubles.put(lane.partition, new PartitionTrouble(reason, isPaused, lane.rejected.size()));
        }
        return troubles;
    }

    /** Gives up the partition's work, which its next owner will read again. */
    public void revoke(TopicPartition partition) {
        PartitionQueue lane = lanes.remove(partition);
        if (lane != null) {
            lane.revoked = true;
            lane.backlog.forEach(work -> count(lane, -work.bytes()));
            lane.backlog.clear();
        }
    }

    boolean fliesRevokedWork() {
        return !flying.stream().allMatch(WorkBatch::isOwned);
    }

    public long bytes() {
        return bytes;
    }

    /** The bytes of the work that is not waiting for an index in trouble. */
    long flowingBytes() {
        long flowing = bytes;
        for (PartitionQueue lane : troubled) {
            flowing -= lane.blocked.isEmpty() ? 0 : lane.bytes;
        }
        return flowing;
    }

    /** One full batch that waits keeps the requests busy. More would only live long enough to burden the collector. */
    public boolean hasRoom() {
        long all = bytes
                + troubled.stream().mapToLong(lane -> lane.rejected.bytes()).sum();
        return flowingBytes() < limits.bufferBytes()
                && all / BUFFERS_WITH_TROUBLE < limits.bufferBytes()
                && ready.size() < stride.batchSize();
    }

    @Override
    public boolean isIdle() {
        return bytes == 0 && rejected.isEmpty() && troubles().isEmpty();
    }

    private void start(PartitionQueue lane, IndexWork work) {
        QueuedWork entry = new QueuedWork(lane, work);
        if (work instanceof RowWrite write) {
            stride.note(write.receipt().urgency());
            lane.rejected.remove(write);
            QueuedWork last = lastBySubject.putIfAbsent(write.subject(), entry);
            if (last == null) {
                ready.add(entry);
            } else if (!last.sent
                    && last.lane == lane
                    && last.work.destination().equals(write.destination())) {
                collapse(last, write);
                return;
            } else {
                last.next = entry;
                lastBySubject.put(write.subject(), entry);
            }
        } else {
            lane.purging = true;
            lane.rejected.removeCoveredBy((IndexSweep) work);
            parked.add(new WorkBatch(List.of(entry), 0, Long.MIN_VALUE));
        }
        lane.add(entry);
    }

    private void settle(QueuedWork entry, WriteOutcome outcome) {
        if (outcome.verdict() == WriteOutcome.Verdict.STALE) {
            tally.stale.increment();
        } else if (entry.work instanceof RowWrite) {
            tally.written.increment();
        }
        if (entry.work instanceof RowWrite write) {
            entry.lane.rejected.remove(write);
        }
        retire(entry);
    }

    private void reject(QueuedWork entry, String reason, long now) {
        RowWrite write = (RowWrite) entry.work;
        boolean isNews = true;
        if (keepsRejected && !isReplaced(entry)) {
            isNews = entry.lane.rejected.add(write, reason);
            troubled.add(entry.lane);
            retryRejectedAt = Math.min(retryRejectedAt, now + limits.maxBackoffMillis());
        }
        if (isNews) {
            rejected.add(new Rejected(entry, reason));
        }
        retire(entry);
    }

    /** Whether a later write of the same row waits behind this one. */
    private static boolean isReplaced(QueuedWork entry) {
        return Stream.iterate(entry.next, Objects::nonNull, later -> later.next)
                .anyMatch(later -> later.lane == entry.lane
                        && later.work
                                .destination()
                                .table()
                                .equals(entry.work.destination().table()));
    }

    /** Someone may have mended the mapping since. Nothing is sent past a sweep that waits for its turn. */
    private void retryRejected(long now) {
        retryRejectedAt = troubles().isEmpty() ? Long.MAX_VALUE : now + limits.maxBackoffMillis();
        for (PartitionQueue lane : troubled) {
            for (RowWrite write :
                    lane.purging || !lane.backlog.isEmpty() ? List.<RowWrite>of() : lane.rejected.writes()) {
                QueuedWork entry = new QueuedWork(lane, write);
                if (lastBySubject.putIfAbsent(write.subject(), entry) == null) {
                    count(lane, write.bytes());
                    lane.add(entry);
                    ready.add(entry);
                }
            }
        }
    }

    private void count(PartitionQueue lane, long moreBytes) {
        lane.bytes += moreBytes;
        bytes += moreBytes;
    }

    /** Writes that trickle in during an outage join a job that waits, so the number of requests does not grow. */
    private void park(List<QueuedWork> entries, int failures, long now) {
        if (entries.isEmpty()) {
            return;
        }
        tally.retried.add(entries.size());
        WorkBatch job = new WorkBatch(entries, failures, now + limits.backoff(failures, random));
        for (WorkBatch waiting : parked) {
            if (!job.isBlocked() && !waiting.isBlocked() && waiting.hasRoomFor(job, limits)) {
                waiting.entries.addAll(job.entries);
                return;
            }
        }
        parked.add(job);
    }

    private void collapse(QueuedWork entry, RowWrite later) {
        RowWrite both = ((RowWrite) entry.work).then(later);
        count(entry.lane, both.bytes() - entry.work.bytes() - later.bytes());
        entry.work = both;
        tally.collapsed.increment();
    }

    private WorkBatch batch(long now) {
        List<QueuedWork> entries = new ArrayList<>();
        long size = 0;
        while (!ready.isEmpty() && entries.size() < stride.batchSize()) {
            size += ready.getFirst().work.bytes();
            if (size > limits.batchBytes() && !entries.isEmpty()) {
                break;
            }
            entries.add(ready.removeFirst());
        }
        lastSent = now;
        return new WorkBatch(entries, 0, now);
    }

    private void retire(QueuedWork entry) {
        PartitionQueue lane = entry.lane;
        lane.remove(entry);
        if (!lane.blocked.isEmpty()) {
            lane.blocked.remove(entry);
        }
        count(lane, -entry.work.bytes());
        if (entry.next != null) {
            ready.add(entry.next);
        } else if (entry.work instanceof RowWrite write) {
            lastBySubject.remove(write.subject());
        } else {
            lane.purging = false;
        }
        while (!lane.backlog.isEmpty() && lane.canStart(lane.backlog.getFirst())) {
            start(lane, lane.backlog.removeFirst());
        }
    }
}
