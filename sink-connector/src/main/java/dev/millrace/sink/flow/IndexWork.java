package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.Destination;

/** What a record asks of one destination. */
public sealed interface IndexWork permits RowWrite, IndexSweep {
    RecordRef recordRef();

    Destination destination();

    /** Roughly how many bytes of heap the work holds. */
    long bytes();
}
