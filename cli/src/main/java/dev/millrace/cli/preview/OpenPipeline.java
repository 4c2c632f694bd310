package dev.millrace.cli.preview;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.ShellWords;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.SearchRetrier;
import dev.millrace.sink.api.SinkPreview;
import java.util.ArrayList;
import java.util.List;

/** A pipeline with a connection to each of its MySQL sources and to its search cluster. It is not thread-safe. */
public final class OpenPipeline implements AutoCloseable {
    private static final int TABLES_NAMED = 10;

    private final Pipeline pipeline;
    private final WorkerSetup worker;
    private final SinkPreview sink;
    private final IndexClient index;
    private final List<PipelineSource> sources = new ArrayList<>();

    public OpenPipeline(Pipeline pipeline, WorkerSetup worker, SearchRetrier retrier) {
        this.pipeline = pipeline;
        this.worker = worker;
        sink = new SinkPreview(pipeline.sink().resolved());
        index = new IndexClient(pipeline.sink(), retrier);
        try {
            for (ConnectorSpec source : pipeline.sources()) {
                if (source.kind() != ConnectorKind.SEARCH_SOURCE) {
                    sources.add(new PipelineSource(source, pipeline.sink(), worker));
                }
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public Pipeline pipeline() {
        return pipeline;
    }

    public WorkerSetup worker() {
        return worker;
    }

    public SinkPreview sink() {
        return sink;
    }

    public IndexClient index() {
        return index;
    }

    public List<PipelineSource> sources() {
        return sources;
    }

    /** The tables and documents that may reach the sink, as they are defined now. */
    public List<PipelineTable> tables() {
        return sources.stream().flatMap(source -> source.tables(sink).stream()).toList();
    }

    /** Those that a user has named, or all for no names. It throws where it would return none. */
    public List<PipelineTable> choose(List<String> names) {
        List<PipelineTable> all = tables();
        if (all.isEmpty()) {
            throw new CommandException("No table of a Millrace MySQL source reaches " + pipeline.sink()
                    + ". Check the sink's topics, and that its source is on the same cluster or among the files.");
        }
        for (String name : names) {
            if (all.stream().noneMatch(table -> table.isNamed(name))) {
                throw new CommandException("The pipeline has no table " + name.strip() + ". Its tables include "
                        + all.stream()
                                .limit(TABLES_NAMED)
                                .map(PipelineTable::title)
                                .toList()
                        + ". The source's table.include.list and the sink's topics choose them. For a table that a"
                        + " document's SELECT reads, name that document.");
            }
        }
        return all.stream()
                .filter(table -> names.isEmpty() || names.stream().anyMatch(table::isNamed))
                .toList();
    }

    /** Writes a command for this pipeline, as the user would type it. */
    public String command(String name) {
        String url = pipeline.connect().map(ConnectClient::url).orElse("URL");
        return "millrace " + name + " --connect " + ShellWords.quote(url) + " "
                + ShellWords.quote(pipeline.sink().name());
    }

    @Override
    public void close() {
        sources.forEach(PipelineSource::close);
        index.close();
    }
}
