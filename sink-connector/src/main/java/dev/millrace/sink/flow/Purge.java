package dev.millrace.sink.flow;

import java.util.List;

/** A sweep: the destination's documents that lie in any of the spans are gone. */
public record Purge(Receipt receipt, Destination destination, List<Span> spans) implements Work {
    /** The documents with a seq under {@code below} that came through these partitions, both included. */
    public record Span(int firstPartition, int lastPartition, long below) {}

    @Override
    public long bytes() {
        return 400;
    }
}
