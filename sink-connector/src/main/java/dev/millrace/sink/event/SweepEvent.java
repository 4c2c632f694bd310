package dev.millrace.sink.event;

import dev.millrace.core.Origin;
import dev.millrace.core.Sweep;
import dev.millrace.sink.flow.IndexSweep.Span;
import java.util.List;

/**
 * A record says that some of a table's documents are gone: our marker, or another tool's truncate.
 *
 * @param truncatedAt the time of another tool's truncate in nanoseconds, or 0
 */
public record SweepEvent(Origin origin, List<Span> spans, long truncatedAt) implements TableEvent {
    public static SweepEvent ofMarker(Origin origin, Sweep sweep, int partition) {
        Span own = new Span(partition, partition, sweep.below());
        Span beyondLast = new Span(sweep.partitions(), Integer.MAX_VALUE, sweep.below());
        boolean coversBeyondLast = sweep.covers(partition, sweep.partitions());
        return new SweepEvent(origin, coversBeyondLast ? List.of(own, beyondLast) : List.of(own), 0);
    }

    /** Other programs send a truncate down one partition. On the others, only its time says what came before it. */
    public static SweepEvent ofTruncate(Origin origin, long nanos, int partition) {
        Span own = new Span(partition, partition, Long.MAX_VALUE);
        return new SweepEvent(origin, List.of(own, new Span(0, Integer.MAX_VALUE, nanos)), nanos);
    }

    /** What a truncate means for a partition that did not carry it. */
    public SweepEvent forOtherPartition(int partition) {
        return new SweepEvent(origin, List.of(new Span(partition, partition, truncatedAt)), 0);
    }
}
