package dev.millrace.cli.preview;

import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.sink.api.SinkPreview;
import dev.millrace.source.api.SourceReader;
import java.util.List;
import java.util.function.Consumer;

/** One of a pipeline's MySQL sources: a connection to its database, and the path of its records to the sink. */
public record PipelineSource(ConnectorSpec spec, RecordPath path, SourceReader reader) implements AutoCloseable {
    public PipelineSource(ConnectorSpec spec, ConnectorSpec sink, WorkerSetup worker) {
        this(spec, new RecordPath(spec, sink, worker), spec.openReader());
    }

    /** Passes on each usable table that may reach the sink, while the connection is open. */
    public static void forEachTable(
            ConnectorSpec source, ConnectorSpec sink, WorkerSetup worker, Consumer<PipelineTable> action) {
        SinkPreview preview = new SinkPreview(sink.resolved());
        try (PipelineSource open = new PipelineSource(source, sink, worker)) {
            open.tables(preview).stream()
                    .filter(table -> table.rows().problem() == null)
                    .forEach(action);
        }
    }

    /** The source's tables that may reach the sink, as they are defined now. */
    public List<PipelineTable> tables(SinkPreview sink) {
        return reader.tables().stream()
                .filter(rows -> path.mayCarry(rows.topic()))
                .map(rows -> new PipelineTable(this, rows, sink))
                .toList();
    }

    @Override
    public void close() {
        reader.close();
        path.close();
    }
}
