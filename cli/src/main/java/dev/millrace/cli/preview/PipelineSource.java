package dev.millrace.cli.preview;

import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.sink.api.SinkPreview;
import dev.millrace.source.SourceRows;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.poll.PolledRows;
import java.util.List;
import java.util.Map;

/** One of a pipeline's MySQL sources, with a connection of its own. */
public final class PipelineSource implements AutoCloseable {
    private final RecordPath transit;
    private final SourceRows rows;
    private ConnectorSpec definition;

    public PipelineSource(ConnectorSpec definition, ConnectorSpec sink, WorkerSetup worker) {
        this.definition = definition;
        transit = new RecordPath(definition, sink, worker);
        rows = polls(definition) ? PolledRows.of(definition.resolved()) : SourceRows.ofBinlog(definition.resolved());
    }

    public ConnectorSpec definition() {
        return definition;
    }

    /** Keeps up with settings that were changed on the worker. */
    public void noteChanged(Map<String, String> settings) {
        definition = definition.with(settings);
    }

    public String prefix() {
        return definition.text("topic.prefix");
    }

    public boolean polls() {
        return polls(definition);
    }

    public RecordPath transit() {
        return transit;
    }

    /** Its tables that may reach the sink, as they are defined now. */
    public List<PipelineTable> subjects(SinkPreview sink) {
        return rows.relations().stream()
                .filter(relation -> transit.mayCarry(relation.feed().topic()))
                .map(relation -> new PipelineTable(this, relation, sink))
                .toList();
    }

    public BinlogPosition logEnd() {
        return rows.logEnd();
    }

    @Override
    public void close() {
        rows.close();
        transit.close();
    }

    private static boolean polls(ConnectorSpec definition) {
        return definition.role() == ConnectorKind.POLLING_SOURCE;
    }
}
