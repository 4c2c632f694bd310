package dev.millrace.sink.route;

import dev.millrace.sink.flow.Destination;
import dev.millrace.sink.mapping.DocumentShape;

/** Where a table's documents go, and what they need of the index there. */
public record TablePlacement(Destination destination, DocumentShape shape, boolean keepsDeleted) {}
