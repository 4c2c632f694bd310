package dev.millrace.sink.flow;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.random.RandomGenerator;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Decides what is sent when. Writes to one subject go out in order through any retries, and those that wait together
 * collapse into one. It has no thread and no clock: callers hold a lock, and pass the time in milliseconds.
 */
public final class Schedule {
    private final Limits limits;
    private final Stride stride;
    private final Tally tally;
    private final RandomGenerator random;
    private final Map<TopicPartition, Lane> lanes = new HashMap<>();
    private final Map<Object, Entry> lastBySubject = new HashMap<>();
    private final Deque<Entry> ready = new ArrayDeque<>();
    private final Queue<Job> parked = new PriorityQueue<>(Comparator.comparingLong(job -> job.due));
    private final Set<Job> flying = new HashSet<>();
    private final List<Rejected> rejected = new ArrayList<>();
    private long bytes;
    private long flyingBytes;
    private long lastSent;

    private record Rejected(Entry entry, String reason) {}

    public Schedule(Limits limits, Tally tally, RandomGenerator random) {
        this.limits = limits;
        this.tally = tally;
        this.random = random;
        stride = new Stride(limits);
    }

    public void add(Work work) {
        Lane lane = lanes.computeIfAbsent(work.receipt().partition(), unused -> new Lane());
        bytes += work.bytes();
        if (lane.backlog.isEmpty() && lane.canStart(work)) {
            start(lane, work);
        } else {
            lane.backlog.add(work);
        }
    }

    /** The next job to run, if its time has come. */
    public @Nullable Job take(long now) {
        while (nextDue() <= now) {
            Job job = !parked.isEmpty() && parked.element().due <= now ? parked.remove() : batch(now);
            List<Entry> wanted = new ArrayList<>(job.entries.size());
            for (Entry entry : job.entries) {
                if (entry.lane.revoked) {
                    retire(entry);
                } else {
                    entry.sent = true;
                    flyingBytes += entry.work.bytes();
                    wanted.add(entry);
                }
            }
            if (!wanted.isEmpty()) {
                Job taken = new Job(wanted, job.failures, now);
                flying.add(taken);
                return taken;
            }
        }
        return null;
    }

    /** When {@link #take} will have something, unless more happens first. Only a busy sink lingers. */
    public long nextDue() {
        if (flying.size() >= stride.inFlight()) {
            return Long.MAX_VALUE;
        }
        long retry = parked.isEmpty() ? Long.MAX_VALUE : parked.element().due;
        if (ready.isEmpty()) {
            return retry;
        }
        boolean full = ready.size() >= stride.batchSize() || bytes - flyingBytes >= limits.batchBytes();
        return full || flying.isEmpty() ? Long.MIN_VALUE : Math.min(retry, lastSent + limits.lingerMillis());
    }

    /** Throws if an outcome says to stop. The work concerned then stays unfinished, and its offset uncommitted. */
    public void finish(Job job, List<Outcome> outcomes, long now) {
        flying.remove(job);
        List<Entry> again = new ArrayList<>();
        String fatal = null;
        for (int i = 0; i < outcomes.size(); i++) {
            Entry entry = job.entries.get(i);
            Outcome outcome = outcomes.get(i);
            flyingBytes -= entry.work.bytes();
            switch (outcome.verdict()) {
                case DONE -> tally.written.add(entry.work instanceof Write ? 1 : 0);
                case STALE -> tally.stale.increment();
                case REJECT -> rejected.add(new Rejected(entry, outcome.reason()));
                case RETRY -> again.add(entry);
                case STOP -> fatal = outcome.reason() + " It stopped at " + entry.work.receipt() + ".";
            }
            if (outcome.isSettled() || outcome.verdict() == Outcome.Verdict.REJECT) {
                retire(entry);
            }
        }
        if (!again.isEmpty()) {
            tally.retried.add(again.size());
            park(new Job(again, job.failures + 1, now + limits.backoff(job.failures + 1, random)));
        }
        if (fatal != null) {
            throw new ConnectException(fatal);
        }
    }

    /** Hands over the rejections, whose offsets are no longer held back. */
    public List<Rejection> takeRejections() {
        List<Rejection> taken = rejected.stream()
                .filter(one -> !one.entry.lane.revoked)
                .map(one -> new Rejection(one.entry.work.receipt(), one.reason))
                .toList();
        rejected.clear();
        return taken;
    }

    /** The lowest offset that must not be committed yet, or the highest long. */
    public long firstUnfinished(TopicPartition partition) {
        Lane lane = lanes.get(partition);
        return rejected.stream()
                .filter(one -> one.entry.lane == lane)
                .mapToLong(one -> one.entry.offset)
                .reduce(lane == null ? Long.MAX_VALUE : lane.firstUnfinished(), Math::min);
    }

    /** Gives up the partition's work, which its next owner will read again. */
    public void revoke(TopicPartition partition) {
        Lane lane = lanes.remove(partition);
        if (lane != null) {
            lane.revoked = true;
            lane.backlog.forEach(work -> bytes -= work.bytes());
            lane.backlog.clear();
        }
    }

    boolean fliesRevokedWork() {
        return !flying.stream().allMatch(Job::isOwned);
    }

    public long bytes() {
        return bytes;
    }

    /** One full batch that waits keeps the requests busy. More would only live long enough to burden the collector. */
    public boolean hasRoom() {
        return bytes < limits.bufferBytes() && ready.size() < stride.batchSize();
    }

    public boolean isIdle() {
        return bytes == 0 && rejected.isEmpty();
    }

    private void start(Lane lane, Work work) {
        Entry entry = new Entry(lane, work);
        if (work instanceof Write write) {
            stride.note(write.receipt().urgency());
            Entry last = lastBySubject.putIfAbsent(write.subject(), entry);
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
            parked.add(new Job(List.of(entry), 0, Long.MIN_VALUE));
        }
        lane.add(entry);
    }

    /** Writes that trickle in during an outage join a job that waits, so the number of requests does not grow. */
    private void park(Job job) {
        for (Job waiting : parked) {
            if (waiting.hasRoomFor(job, limits)) {
                waiting.entries.addAll(job.entries);
                return;
            }
        }
        parked.add(job);
    }

    private void collapse(Entry entry, Write later) {
        Write both = ((Write) entry.work).then(later);
        bytes += both.bytes() - entry.work.bytes() - later.bytes();
        entry.work = both;
        tally.collapsed.increment();
    }

    private Job batch(long now) {
        List<Entry> entries = new ArrayList<>();
        long size = 0;
        while (!ready.isEmpty() && entries.size() < stride.batchSize()) {
            size += ready.getFirst().work.bytes();
            if (size > limits.batchBytes() && !entries.isEmpty()) {
                break;
            }
            entries.add(ready.removeFirst());
        }
        lastSent = now;
        return new Job(entries, 0, now);
    }

    private void retire(Entry entry) {
        Lane lane = entry.lane;
        lane.remove(entry);
        bytes -= entry.work.bytes();
        if (entry.next != null) {
            ready.add(entry.next);
        } else if (entry.work instanceof Write write) {
            lastBySubject.remove(write.subject());
        } else {
            lane.purging = false;
        }
        while (!lane.backlog.isEmpty() && lane.canStart(lane.backlog.getFirst())) {
            start(lane, lane.backlog.removeFirst());
        }
    }
}
