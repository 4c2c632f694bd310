package dev.millrace.cli.verify;

import dev.millrace.sink.api.model.DocumentAddress;
import org.jspecify.annotations.Nullable;

/**
 * What a fresh look at a suspect shows.
 *
 * @param difference null if there is none any more
 * @param row a hash of the document that the row should have
 * @param byPipeline false if somebody else was the last to write the document
 * @param found the very document that stands for the row, if any
 */
public record Observation(
        @Nullable Difference difference,
        int row,
        boolean byPipeline,
        @Nullable DocumentAddress found) {
    public static final Observation GONE = new Observation(null, 0, true, null);
}
