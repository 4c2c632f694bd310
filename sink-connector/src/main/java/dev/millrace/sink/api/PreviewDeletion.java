package dev.millrace.sink.api;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import org.jspecify.annotations.Nullable;

/**
 * A delete that the sink would make for a record.
 *
 * @param address null if the row's values decide it
 * @param row in that case, what the document's {@code _origin} calls the row
 */
public record PreviewDeletion(
        Destination destination,
        @Nullable DocumentAddress address,
        @Nullable String row) {}
