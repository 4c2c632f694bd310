package dev.millrace.cli.preview;

import dev.millrace.sink.api.PreviewDocument;
import java.util.List;
import org.apache.kafka.connect.sink.SinkRecord;
import org.jspecify.annotations.Nullable;

/**
 * What the pipeline makes of one row.
 *
 * @param record as the sink's task would get it; null if it would not
 * @param rejection why the pipeline would fail on the row, if it would
 */
public record RenderedRow(
        String key,
        @Nullable SinkRecord record,
        List<PreviewDocument> documents,
        @Nullable String rejection) {}
