package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.Destination;

/** What a record asks of one destination. */
public sealed interface IndexWork permits RowWrite, IndexSweep {
    RecordRef receipt();

    Destination destination();

    /** About how much of the heap it holds. */
    long bytes();
}
