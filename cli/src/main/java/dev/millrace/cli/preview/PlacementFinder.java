package dev.millrace.cli.preview;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.sink.api.SinkPreview;
import dev.millrace.sink.api.TablePlacement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.connect.sink.SinkRecord;

/** Says where one sink puts its sources' tables. */
public final class PlacementFinder {
    private static final int SAMPLE_ROWS = 20;

    private final SinkPreview preview;

    public PlacementFinder(ConnectorSpec sink) {
        preview = new SinkPreview(sink.resolved());
    }

    /** Those that may reach the sink. */
    public List<PipelineTable> tables(PipelineSource source) {
        return source.subjects(preview);
    }

    /** Without reading a row. The shapes are known only where the records reach the sink as they were made. */
    public List<TablePlacement> of(PipelineTable table) {
        RecordPath transit = table.source().transit();

        SinkRecord marker = transit.carry(table.rows().marker());
        return marker == null
                ? List.of()
                : preview.placements(
                        marker.topic(),
                        table.rows().origin(),
                        transit.isPlain() ? table.rows().rowSchema() : null);
    }

    /** As {@link #of}, and with the shapes that the first rows have. Throws if one of those would be rejected. */
    public Set<TablePlacement> sampled(PipelineTable table) {
        Set<TablePlacement> placements = new LinkedHashSet<>(of(table));
        for (RenderedRow row : table.render(table.rows().first(SAMPLE_ROWS))) {
            if (row.rejection() != null) {
                throw new CommandException("The row " + row.key() + " would be rejected by " + row.rejection());
            }
            row.documents().forEach(document -> placements.add(document.placement()));
        }
        return placements;
    }
}
