package dev.millrace.source.emit;

import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Range.between;

import dev.millrace.core.SweepCause.OffsetRange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigDef;

/**
 * Holds passes over loaded tables to the pace of the sinks that read them, so that live changes do not queue behind a
 * pass in Kafka. {@link SinkWatcher} tells it how far the sinks are. Any thread may use it.
 */
public final class PassPacer {
    public static final String MAX_LAG = "pass.max.lag.ms";

    /** A pass is never silent for longer, since a sink that has lost records stops unless a pass keeps coming. */
    private static final long MAX_SILENCE_MILLIS = 2_000;
    /** Passes count as over when none has asked for room for this long. */
    private static final long IDLE_MILLIS = 5_000;

    private final LongSupplier millis;
    /** The topics are named as they are before the transforms. */
    private final Map<String, PacedTopic> topics = new HashMap<>();

    private final Set<PacedTopic> sending = new HashSet<>();
    private final Map<TopicPartition, OffsetRange> latest = new HashMap<>();
    private final Set<String> lookedAt = new HashSet<>();
    private final Map<String, SinkWindow> sinks = new HashMap<>();
    private long lagMillis;
    private long idleAt = Long.MIN_VALUE;
    private long silenceEndsAt;

    /** A lag of 0 turns pacing off. {@code millis} is a steady clock. */
    public PassPacer(long lagMillis, LongSupplier millis) {
        this.lagMillis = lagMillis;
        this.millis = millis;
    }

    public static ConfigDef define(ConfigDef settings) {
        return settings.define(
                MAX_LAG,
                ConfigDef.Type.INT,
                400,
                between(0, 3_600_000),
                LOW,
                "How far a pass over a loaded table may run ahead of the slowest Millrace sink, in that sink's time."
                        + " 0 turns this pacing off.");
    }

    /** How many rows a pass may read for this topic now, up to {@code most}. With 0, it must ask again soon. */
    public synchronized int room(String topic, int most) {
        if (lagMillis == 0) {
            return most;
        }
        long now = millis.getAsLong();
        noteActivity(now);
        PacedTopic paced = topics.computeIfAbsent(topic, unused -> new PacedTopic());
        boolean knowsSinks = paced.isAcknowledged && lookedAt.containsAll(paced.writtenTo);
        // One small chunk shows where the topic's records go, and so who reads them.
        long room = knowsSinks ? most : paced.hasSent ? 0 : SinkWindow.FIRST_ROWS;
        for (SinkWindow sink : sinks.values()) {
            if (!knowsSinks || sink.readsAnyOf(paced.writtenTo)) {
                room = Math.min(room, sink.room(onTheWayTo(sink), now));
            }
        }
        return (int) Math.min(most, room == 0 && now >= silenceEndsAt ? SinkWindow.MIN_ROWS : room);
    }

    /** Counts the rows of a chunk, and returns what to call with their receipt. */
    public Consumer<SendReceipt> sent(String topic, int rows) {
        Consumer<Map<TopicPartition, OffsetRange>> whenWritten = sending(topic, rows);
        return receipt -> whenWritten.accept(receipt.offsets());
    }

    synchronized Consumer<Map<TopicPartition, OffsetRange>> sending(String topic, int rows) {
        if (lagMillis == 0 || rows == 0) {
            return ranges -> {};
        }
        PacedTopic paced = topics.computeIfAbsent(topic, unused -> new PacedTopic());
        paced.hasSent = true;
        paced.unacknowledged += rows;
        sending.add(paced);
        silenceEndsAt = millis.getAsLong() + MAX_SILENCE_MILLIS;
        return ranges -> written(paced, rows, ranges);
    }

    synchronized void turnOff() {
        lagMillis = 0;
    }

    /** Waits until a pass is under way, and returns the partitions that passes have written to. */
    synchronized Set<TopicPartition> awaitPass() throws InterruptedException {
        while (isIdle()) {
            wait();
        }
        return Set.copyOf(latest.keySet());
    }

    synchronized boolean isIdle() {
        return latest.isEmpty() || millis.getAsLong() >= idleAt;
    }

    /** Takes each sink's answered offsets, by its group. A sink that is left out has not moved. */
    synchronized void observe(Set<TopicPartition> asked, Map<String, Map<TopicPartition, Long>> answered) {
        long now = millis.getAsLong();
        asked.forEach(partition -> lookedAt.add(partition.topic()));
        answered.forEach((group, offsets) -> sinks.computeIfAbsent(group, unused -> new SinkWindow(lagMillis, now))
                .answered(offsets, latest, now));
    }

    /** After a rest, the sinks and their rates are found out anew. */
    private void noteActivity(long now) {
        if (now >= idleAt) {
            lookedAt.clear();
            topics.values().forEach(topic -> topic.hasSent = topic.unacknowledged > 0);
            sinks.values().forEach(SinkWindow::restart);
        }
        idleAt = now + IDLE_MILLIS;
        notifyAll();
    }

    private long onTheWayTo(SinkWindow sink) {
        long rows = 0;
        for (PacedTopic topic : sending) {
            rows += !topic.isAcknowledged || sink.readsAnyOf(topic.writtenTo) ? topic.unacknowledged : 0;
        }
        return rows;
    }

    private synchronized void written(PacedTopic topic, int rows, Map<TopicPartition, OffsetRange> ranges) {
        topic.isAcknowledged = true;
        topic.unacknowledged -= rows;
        if (topic.unacknowledged == 0) {
            sending.remove(topic);
        }
        ranges.keySet().forEach(partition -> topic.writtenTo.add(partition.topic()));
        latest.putAll(ranges);
        sinks.values().forEach(sink -> sink.written(ranges, millis.getAsLong()));
    }

    private static final class PacedTopic {
        /** Transforms may send the records to other topics. */
        final Set<String> writtenTo = new HashSet<>();

        boolean hasSent;
        boolean isAcknowledged;
        long unacknowledged;
    }
}
