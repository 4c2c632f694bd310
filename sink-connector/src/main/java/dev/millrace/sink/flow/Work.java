package dev.millrace.sink.flow;

/** What a record asks of one destination. */
public sealed interface Work permits Write, Purge {
    Receipt receipt();

    Destination destination();

    /** About how much of the heap it holds. */
    long bytes();
}
