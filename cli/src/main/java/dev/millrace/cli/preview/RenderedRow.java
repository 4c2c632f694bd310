package dev.millrace.cli.preview;

import dev.millrace.sink.api.PreviewDocument;
import java.util.List;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * What the pipeline makes of one row.
 *
 * @param record the record as the sink's task would get it, or null if it would get none
 * @param rejection why the pipeline would fail on the row, or null
 */
public record RenderedRow(
        String key,
        @Nullable SinkRecord record,
        List<PreviewDocument> documents,
        @Nullable String rejection) {
    /** Whether no filter keeps it out. */
    public boolean passes() {
        return rejection != null || !documents.isEmpty();
    }
}
