package dev.millrace.source.emit;

import dev.millrace.core.SweepCause.OffsetRange;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;

/**
 * How many records of passes may wait in Kafka for one sink. As in TCP, the window follows the measured delay: it is
 * what the sink answers within the allowed lag, plus the time that any answer takes. It is not thread-safe.
 */
final class SinkWindow {
    static final int FIRST_ROWS = 256;
    static final int MIN_ROWS = 32;

    private static final int MAX_GROWTH = 4;
    /** A pass waits until this part of the window is free, so that its chunks are not tiny. */
    private static final int CHUNKS_PER_WINDOW = 4;
    /** After standing still for this long, a sink is waited for less and less: its window doubles each second. */
    private static final long PATIENCE_MILLIS = 5_000;

    private static final long FIRST_ROUND_TRIP_MILLIS = 100;

    private final long lagMillis;
    private final Map<TopicPartition, Backlog> partitions = new HashMap<>();
    private final Set<String> topics = new HashSet<>();
    private long window = FIRST_ROWS;
    private long backlog;
    private long movedAt;
    /** The delay of an answer when nothing is queued. */
    private long roundTripMillis = FIRST_ROUND_TRIP_MILLIS;

    // A sample times how long the sink takes over the backlog that it had when a chunk reached Kafka.
    private long sampleBeganAt;
    private long sampleRows;
    private long answeredInSample;

    SinkWindow(long lagMillis, long now) {
        this.lagMillis = lagMillis;
        movedAt = now;
    }

    boolean readsAnyOf(Collection<String> names) {
        return !Collections.disjoint(topics, names);
    }

    /** The rows that may be sent besides those on their way to Kafka, or 0 if the pass should wait. */
    long room(long unacknowledged, long now) {
        long stillMillis = backlog == 0 ? 0 : Math.max(0, now - movedAt - PATIENCE_MILLIS);
        long room = (long) (window * Math.pow(2, stillMillis / 1000.0)) - backlog - unacknowledged;
        return room >= window / CHUNKS_PER_WINDOW ? room : 0;
    }

    /** Learns where the latest records of a pass lie. */
    void written(Map<TopicPartition, OffsetRange> ranges, long now) {
        movedAt = backlog == 0 ? now : movedAt;
        ranges.forEach((partition, range) -> {
            Backlog known = partitions.get(partition);
            if (known != null) {
                known.extend(range, now);
            }
        });
        recount(now);
        if (sampleRows == 0) {
            sampleBeganAt = now;
            sampleRows = backlog;
            answeredInSample = 0;
        }
    }

    /** Learns below which offsets the sink has answered all records. {@code latest} serves for new partitions. */
    void answered(Map<TopicPartition, Long> offsets, Map<TopicPartition, OffsetRange> latest, long now) {
        movedAt = backlog == 0 ? now : movedAt;
        latest.forEach((partition, range) -> {
            Long offset = offsets.get(partition);
            Backlog known = partitions.get(partition);
            if (offset != null && known == null) {
                partitions.put(partition, new Backlog(offset, range, now));
                topics.add(partition.topic());
            } else if (offset != null && known != null && offset != known.answered) {
                answeredInSample += known.answer(offset, now);
                movedAt = now;
            }
        });
        recount(now);
    }

    /** Forgets the sink's rate, since the next pass may cost it far more for a row than the last one did. */
    void restart() {
        window = FIRST_ROWS;
        sampleRows = 0;
    }

    private void recount(long now) {
        // A partition that stands still while others move waits for its own index, and must not hold up other tables.
        backlog = partitions.values().stream()
                .filter(partition -> movedAt - partition.movedAt <= PATIENCE_MILLIS)
                .mapToLong(Backlog::rows)
                .sum();
        if (sampleRows > 0 && (answeredInSample >= sampleRows || backlog == 0)) {
            resize(Math.max(1, now - sampleBeganAt));
            sampleRows = 0;
        }
    }

    private void resize(long delayMillis) {
        // The smallest window makes no queue, so its delay is the round trip, even if that has grown.
        roundTripMillis = window == MIN_ROWS ? delayMillis : Math.min(roundTripMillis, delayMillis);
        long allowedMillis = roundTripMillis + lagMillis;
        long fitting = answeredInSample * allowedMillis / delayMillis;
        long least = delayMillis <= allowedMillis ? window : MIN_ROWS;
        window = Math.max(least, Math.min(fitting, window * MAX_GROWTH));
    }

    /** The records of passes that wait in one partition, with the changes that lie between them. */
    private static final class Backlog {
        long answered;
        long first;
        long end;
        long movedAt;

        Backlog(long answered, OffsetRange range, long now) {
            this.answered = answered;
            extend(range, now);
        }

        long rows() {
            return Math.max(0, end - Math.max(first, answered));
        }

        void extend(OffsetRange range, long now) {
            if (rows() == 0 || range.first() < first) {
                first = range.first();
                movedAt = now;
            }
            end = range.end();
        }

        /** Returns how many of the waiting records that answers. */
        long answer(long offset, long now) {
            long before = rows();
            answered = offset;
            movedAt = now;
            return Math.max(0, before - rows());
        }
    }
}
