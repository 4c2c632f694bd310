package dev.millrace.sink.route;

import dev.millrace.sink.flow.Destination;
import dev.millrace.sink.mapping.Shape;

/** Where a table's documents go, and what they need of the index there. */
public record Placement(Destination destination, Shape shape, boolean keepsDeleted) {}
