package dev.millrace.cli.verify.expect;

import dev.millrace.cli.pipeline.Definition;
import dev.millrace.cli.pipeline.Role;
import dev.millrace.sink.SinkPreview;
import dev.millrace.source.SourceRows;
import dev.millrace.source.binlog.protocol.Position;
import dev.millrace.source.poll.PolledRows;
import java.util.List;
import java.util.Map;

/** One of a pipeline's MySQL sources, with a connection of its own. */
public final class Source implements AutoCloseable {
    private final Transit transit;
    private final SourceRows rows;
    private Definition definition;

    public Source(Definition definition, Definition sink, WorkerSetup worker) {
        this.definition = definition;
        transit = new Transit(definition, sink, worker);
        rows = polls(definition) ? PolledRows.of(definition.resolved()) : SourceRows.ofBinlog(definition.resolved());
    }

    public Definition definition() {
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

    public Transit transit() {
        return transit;
    }

    /** Its tables that may reach the sink, as they are defined now. */
    public List<Subject> subjects(SinkPreview sink) {
        return rows.relations().stream()
                .filter(relation -> transit.mayCarry(relation.feed().topic()))
                .map(relation -> new Subject(this, relation, sink))
                .toList();
    }

    public Position logEnd() {
        return rows.logEnd();
    }

    @Override
    public void close() {
        rows.close();
        transit.close();
    }

    private static boolean polls(Definition definition) {
        return definition.role() == Role.POLLING_SOURCE;
    }
}
