package dev.millrace.sink.flow;

import static java.util.stream.Collectors.toMap;

import dev.millrace.sink.api.model.Destination;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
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
 * Decides what is sent when. Writes with one ordering key go out in order through any retries, and those that wait
 * together collapse into one. It is thread-safe, and has no thread or clock: callers pass the time in milliseconds.
 */
public final class WriteScheduler {
    /** Work for a blocked index does not count against the buffer, until all work together fills this many buffers. */
    private static final int BUFFERS_WITH_TROUBLE = 4;

    private final BulkSettings settings;
    private final AdaptiveBatchSize batchSizes;
    private final SinkMetrics metrics;
    private final RandomGenerator random;
    private final Map<TopicPartition, PartitionQueue> queues = new HashMap<>();
    private final Map<Object, QueuedWork> lastByKey = new HashMap<>();
    private final Deque<QueuedWork> ready = new ArrayDeque<>();
    private final Queue<WorkBatch> delayed = new PriorityQueue<>(Comparator.comparingLong(WorkBatch::due));
    private final Set<WorkBatch> inFlight = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Rejected> rejected = new ArrayList<>();
    /** The partitions with blocked entries or rejected writes. */
    private final Set<PartitionQueue> troubled = new HashSet<>();

    private final boolean keepsRejected;
    private long retryRejectedAt = Long.MAX_VALUE;
    private long bytes;
    private long inFlightBytes;
    private long lastSent;
    private Runnable onSubmit = () -> {};

    private record Rejected(QueuedWork entry, String reason) {}

    /** With {@code keepsRejected}, a rejected write holds back its commit and is tried again. Otherwise it is given up. */
    public WriteScheduler(BulkSettings settings, boolean keepsRejected, SinkMetrics metrics, RandomGenerator random) {
        this.keepsRejected = keepsRejected;
        this.settings = settings;
        this.metrics = metrics;
        this.random = random;
        batchSizes = new AdaptiveBatchSize(settings);
    }

    public synchronized void submit(List<? extends IndexWork> work) {
        work.forEach(this::add);
        metrics.set(SinkMetric.BUFFERED_BYTES, bytes);
        onSubmit.run();
    }

    void onSubmit(Runnable listener) {
        onSubmit = listener;
    }

    void add(IndexWork work) {
        PartitionQueue queue = queues.computeIfAbsent(work.recordRef().partition(), PartitionQueue::new);
        count(queue, work.bytes());
        if (queue.waiting.isEmpty() && queue.canStart(work)) {
            start(queue, work);
        } else {
            queue.waiting.add(work);
        }
    }

    /** Returns the next batch to run, or null if none is due. */
    public synchronized @Nullable WorkBatch take(long now) {
        if (retryRejectedAt <= now) {
            retryRejected(now);
        }
        while (nextBatchDue() <= now) {
            WorkBatch batch = !delayed.isEmpty() && delayed.element().due() <= now ? delayed.remove() : nextBatch(now);
            List<QueuedWork> wanted = new ArrayList<>(batch.entries().size());
            for (QueuedWork entry : batch.entries()) {
                if (entry.queue.revoked) {
                    retire(entry);
                } else {
                    entry.sent = true;
                    inFlightBytes += entry.work.bytes();
                    wanted.add(entry);
                }
            }
            if (!wanted.isEmpty()) {
                WorkBatch taken = new WorkBatch(wanted, batch.failures(), now);
                inFlight.add(taken);
                return taken;
            }
        }
        return null;
    }

    /** When {@link #take} will next have a batch. A partial batch lingers only while another is in flight. */
    public synchronized long nextDue() {
        return Math.min(retryRejectedAt, nextBatchDue());
    }

    private long nextBatchDue() {
        if (inFlight.size() >= batchSizes.inFlight()) {
            return Long.MAX_VALUE;
        }
        long retry = delayed.isEmpty() ? Long.MAX_VALUE : delayed.element().due();
        if (ready.isEmpty()) {
            return retry;
        }
        boolean full =
                ready.size() >= batchSizes.batchSize() || flowingBytes() - inFlightBytes >= settings.batchBytes();
        return full || inFlight.isEmpty() ? Long.MIN_VALUE : Math.min(retry, lastSent + settings.lingerMillis());
    }

    /** Throws if an outcome says to stop. The work concerned then stays unfinished, and its offset uncommitted. */
    public synchronized void finish(WorkBatch batch, List<WriteOutcome> outcomes, long now) {
        inFlight.remove(batch);
        List<QueuedWork> again = new ArrayList<>();
        Map<Destination, List<QueuedWork>> blocked = new LinkedHashMap<>();
        String fatal = null;
        for (int i = 0; i < outcomes.size(); i++) {
            QueuedWork entry = batch.entries().get(i);
            WriteOutcome outcome = outcomes.get(i);
            inFlightBytes -= entry.work.bytes();
            if (outcome.isSettled()) {
                settle(entry, outcome);
            } else if (outcome.verdict() == WriteOutcome.Verdict.REJECT) {
                reject(entry, outcome.reason(), now);
            } else if (outcome.isOfOneIndex()) {
                entry.queue.blocked.put(entry, outcome);
                troubled.add(entry.queue);
                // A failed lookup fails its whole batch, so each table tries again on its own.
                blocked.computeIfAbsent(entry.work.destination(), unused -> new ArrayList<>())
                        .add(entry);
            } else if (outcome.verdict() == WriteOutcome.Verdict.RETRY) {
                again.add(entry);
            } else {
                fatal = outcome.reason() + " It stopped at " + entry.work.recordRef() + ".";
            }
        }
        delay(again, batch.failures() + 1, now);
        blocked.values().forEach(entries -> delay(entries, batch.failures() + 1, now));
        metrics.set(SinkMetric.BUFFERED_BYTES, bytes);
        if (fatal != null) {
            throw new ConnectException(fatal);
        }
    }

    /** Returns the rejections that are new since the last call. */
    public synchronized List<RejectedRecord> takeRejections() {
        List<RejectedRecord> taken = rejected.stream()
                .filter(one -> !one.entry.queue.revoked)
                .map(one -> new RejectedRecord((RowWrite) one.entry.work, one.reason))
                .toList();
        rejected.clear();
        return taken;
    }

    /** The lowest offset that must not be committed yet, or {@code Long.MAX_VALUE}. */
    public synchronized long firstUnfinished(TopicPartition partition) {
        PartitionQueue queue = queues.get(partition);
        return queue == null ? Long.MAX_VALUE : Math.min(firstUnanswered(partition), queue.rejected.firstOffset());
    }

    /** The lowest offset that the index has neither taken nor rejected, or whose rejection is not taken yet. */
    public synchronized long firstUnanswered(TopicPartition partition) {
        PartitionQueue queue = queues.get(partition);
        return rejected.stream()
                .filter(one -> one.entry.queue == queue)
                .mapToLong(one -> one.entry.offset)
                .reduce(queue == null ? Long.MAX_VALUE : queue.firstUnfinished(), Math::min);
    }

    public synchronized Map<TopicPartition, PartitionTrouble> troubles() {
        troubled.removeIf(queue -> queue.revoked || (queue.blocked.isEmpty() && queue.rejected.size() == 0));
        return troubled.stream()
                .collect(toMap(queue -> queue.partition, queue -> queue.trouble(settings.bufferBytes())));
    }

    /** Gives up the partition's work, which its next owner will read again. */
    public synchronized void revoke(TopicPartition partition) {
        PartitionQueue queue = queues.remove(partition);
        if (queue != null) {
            queue.revoked = true;
            queue.waiting.forEach(work -> count(queue, -work.bytes()));
            queue.waiting.clear();
        }
    }

    public synchronized boolean hasRevokedWorkInFlight() {
        return inFlight.stream().anyMatch(WorkBatch::isRevoked);
    }

    /** The size of the work that is not waiting for a blocked index. */
    public synchronized long flowingBytes() {
        long flowing = bytes;
        for (PartitionQueue queue : troubled) {
            flowing -= queue.blocked.isEmpty() ? 0 : queue.bytes;
        }
        return flowing;
    }

    /** Whether to read on. One full batch in waiting keeps the threads busy, and more only burdens the heap. */
    public synchronized boolean hasRoom() {
        long all = bytes
                + troubled.stream().mapToLong(queue -> queue.rejected.bytes()).sum();
        return flowingBytes() < settings.bufferBytes()
                && all / BUFFERS_WITH_TROUBLE < settings.bufferBytes()
                && ready.size() < batchSizes.batchSize();
    }

    public synchronized boolean isIdle() {
        return bytes == 0 && rejected.isEmpty() && troubles().isEmpty();
    }

    private void start(PartitionQueue queue, IndexWork work) {
        QueuedWork entry = new QueuedWork(queue, work);
        if (work instanceof RowWrite write) {
            batchSizes.note(write.recordRef().urgency());
            queue.rejected.remove(write);
            QueuedWork last = lastByKey.putIfAbsent(write.orderingKey(), entry);
            if (last == null) {
                ready.add(entry);
            } else if (!last.sent && last.queue == queue && ((RowWrite) last.work).canMergeWith(write)) {
                collapse(last, write);
                return;
            } else {
                last.next = entry;
                lastByKey.put(write.orderingKey(), entry);
            }
        } else {
            queue.isSweeping = true;
            queue.rejected.removeCoveredBy((IndexSweep) work);
            delayed.add(new WorkBatch(List.of(entry), 0, Long.MIN_VALUE));
        }
        queue.add(entry);
    }

    private void settle(QueuedWork entry, WriteOutcome outcome) {
        if (entry.work instanceof RowWrite write) {
            metrics.add(outcome.metric(), 1);
            entry.queue.rejected.remove(write);
        }
        retire(entry);
    }

    private void reject(QueuedWork entry, String reason, long now) {
        RowWrite write = (RowWrite) entry.work;
        boolean isNew = true;
        if (keepsRejected && !isReplaced(entry)) {
            isNew = entry.queue.rejected.add(write, reason);
            troubled.add(entry.queue);
            retryRejectedAt = Math.min(retryRejectedAt, now + settings.maxBackoffMillis());
        }
        if (isNew) {
            rejected.add(new Rejected(entry, reason));
        }
        retire(entry);
    }

    /** Whether a later write of the same row waits behind this one. Tables that share an index may share a key. */
    private static boolean isReplaced(QueuedWork entry) {
        String table = entry.work.destination().table();
        return Stream.iterate(entry.next, Objects::nonNull, later -> later.next)
                .anyMatch(later -> later.queue == entry.queue
                        && table.equals(later.work.destination().table()));
    }

    /** Queues the rejected writes again, in case the mapping was mended. None may overtake a sweep. */
    private void retryRejected(long now) {
        retryRejectedAt = troubles().isEmpty() ? Long.MAX_VALUE : now + settings.maxBackoffMillis();
        for (PartitionQueue queue : troubled) {
            boolean hasSweep = queue.isSweeping || !queue.waiting.isEmpty();
            for (RowWrite write : hasSweep ? List.<RowWrite>of() : queue.rejected.writes()) {
                QueuedWork entry = new QueuedWork(queue, write);
                if (lastByKey.putIfAbsent(write.orderingKey(), entry) == null) {
                    count(queue, write.bytes());
                    queue.add(entry);
                    ready.add(entry);
                }
            }
        }
    }

    private void count(PartitionQueue queue, long moreBytes) {
        queue.bytes += moreBytes;
        bytes += moreBytes;
    }

    /** Schedules a retry. It joins a waiting batch if it can, so that requests do not multiply during an outage. */
    private void delay(List<QueuedWork> entries, int failures, long now) {
        if (entries.isEmpty()) {
            return;
        }
        metrics.add(SinkMetric.RETRIED, entries.size());
        WorkBatch batch = new WorkBatch(entries, failures, now + settings.backoff(failures, random));
        for (WorkBatch waiting : delayed) {
            if (waiting.canTake(batch, settings)) {
                waiting.entries().addAll(batch.entries());
                return;
            }
        }
        delayed.add(batch);
    }

    private void collapse(QueuedWork entry, RowWrite later) {
        RowWrite both = ((RowWrite) entry.work).mergeWith(later);
        count(entry.queue, both.bytes() - entry.work.bytes() - later.bytes());
        entry.work = both;
        metrics.add(SinkMetric.COLLAPSED, 1);
    }

    private WorkBatch nextBatch(long now) {
        List<QueuedWork> entries = new ArrayList<>();
        long size = 0;
        while (!ready.isEmpty() && entries.size() < batchSizes.batchSize()) {
            size += ready.getFirst().work.bytes();
            if (size > settings.batchBytes() && !entries.isEmpty()) {
                break;
            }
            entries.add(ready.removeFirst());
        }
        lastSent = now;
        return new WorkBatch(entries, 0, now);
    }

    private void retire(QueuedWork entry) {
        PartitionQueue queue = entry.queue;
        queue.remove(entry);
        if (!queue.blocked.isEmpty()) {
            queue.blocked.remove(entry);
        }
        count(queue, -entry.work.bytes());
        if (entry.next != null) {
            ready.add(entry.next);
        } else if (entry.work instanceof RowWrite write) {
            lastByKey.remove(write.orderingKey());
        } else {
            queue.isSweeping = false;
        }
        while (!queue.waiting.isEmpty() && queue.canStart(queue.waiting.getFirst())) {
            start(queue, queue.waiting.removeFirst());
        }
    }
}
