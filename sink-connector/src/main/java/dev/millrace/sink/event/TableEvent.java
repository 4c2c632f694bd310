package dev.millrace.sink.event;

import dev.millrace.core.Origin;

/** What a record says about a table, whichever program wrote it. */
public sealed interface TableEvent permits ChangeEvent, SweepEvent {
    Origin origin();
}
