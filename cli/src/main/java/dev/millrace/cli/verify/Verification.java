package dev.millrace.cli.verify;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.CommandOutput;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.TopicSubscription;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.search.DocumentScroll;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.sink.api.SinkPreview;
import dev.millrace.source.api.TableRows;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import me.tongfei.progressbar.ProgressBar;

/** Compares a pipeline's tables with its indices. It writes to neither, and prints nothing. For one thread. */
public final class Verification implements AutoCloseable {
    /** Pages can shrink four times, and a table may be altered or show a new destination meanwhile. */
    private static final int ATTEMPTS = 8;

    private final Pipeline pipeline;
    private final VerifyOptions criteria;
    private final CommandOutput output;
    private final SinkPreview sink;
    private final IndexClient index;
    private final List<PipelineSource> sources = new ArrayList<>();
    private final Map<String, PipelineTable> subjects = new HashMap<>();
    private final VerifyContext bench;
    private final ScanPlanner survey;
    private Map<String, Long> rowsByTable = Map.of();

    public Verification(Pipeline pipeline, VerifyOptions criteria, CommandOutput output) {
        this.pipeline = pipeline;
        this.criteria = criteria;
        this.output = output;
        sink = new SinkPreview(pipeline.sink().resolved());
        index = new IndexClient(pipeline.sink(), criteria.outages(output));
        try {
            bench = new VerifyContext(criteria, index);
            survey = new ScanPlanner(bench.ingest());
            WorkerSetup worker = criteria.worker();
            for (ConnectorSpec source : pipeline.sources()) {
                if (source.role() != ConnectorKind.SEARCH_SOURCE) {
                    sources.add(new PipelineSource(source, pipeline.sink(), worker));
                }
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** The caller closes the report. */
    public VerifyReport run() {
        try (ProgressBar progress = output.progress("verify", "rows", -1)) {
            return run(progress);
        }
    }

    private VerifyReport run(ProgressBar progress) {
        String trouble = "The tables keep being altered. Try again when the migration has ended.";
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            progress.stepTo(0);
            try (Spool<Difference> rows = new Spool<>(bench.codec());
                    Spool<Difference> documents = new Spool<>(bench.codec())) {
                if (scan(progress, rows, documents)) {
                    return recheck(rows, documents);
                }
            } catch (DocumentScroll.PageTooLargeException e) {
                survey.shrinkPages();
            } catch (DocumentScroll.BrokenException e) {
                output.note("Beginning anew. " + e.getMessage());
                trouble = e.getMessage() + " Try again when the cluster is well.";
            } catch (TableRows.AlteredException e) {
                subjects.clear(); // The next attempt describes the tables anew.
            }
        }
        throw new CommandException(trouble);
    }

    /** Looks again at a report's differences alone, and waits for the pipeline while some remain. */
    public VerifyReport recheck(VerifyReport earlier) {
        try {
            return recheck(
                    () -> earlier.stream().filter(one -> one.kind().hasRow()).iterator(),
                    () -> earlier.stream().filter(one -> !one.kind().hasRow()).iterator());
        } catch (TableRows.AlteredException e) {
            return run();
        }
    }

    /** One of a report's tables. */
    public PipelineTable subject(String table) {
        return Objects.requireNonNull(subjects.get(table), table);
    }

    public IndexClient index() {
        return index;
    }

    @Override
    public void close() {
        sources.forEach(PipelineSource::close);
        index.close();
    }

    private boolean scan(ProgressBar progress, Spool<Difference> rows, Spool<Difference> documents) {
        List<PipelineTable> chosen = criteria.choose(sources.stream()
                .flatMap(source -> source.subjects(sink).stream())
                .toList());
        if (chosen.isEmpty()) {
            throw new CommandException("No table of a Millrace MySQL source reaches " + pipeline.sink()
                    + ", so there is nothing to compare. Check the sink's topics, and that its source is on the same"
                    + " cluster or among the files.");
        }
        for (PipelineTable subject : chosen) {
            PipelineTable twin = subjects.put(subject.name(), subject);
            if (twin != null && !twin.source().equals(subject.source())) {
                throw new CommandException(twin.source().definition() + " and "
                        + subject.source().definition() + " both send " + subject.name()
                        + ". Give each source its own topic.prefix.");
            }
        }
        List<ScanPlanner.Plan> plans = survey.plan(chosen, criteria.coversAllTables());
        progress.maxHint(
                plans.stream().mapToLong(ScanPlanner.Plan::estimatedRows).sum());
        try (HashScan scan = new HashScan(bench, survey, progress)) {
            plans.forEach(scan::read);
            rowsByTable = scan.rowsByTable();
            if (scan.isComplete()) {
                scan.suspects(rows::add, documents::add);
            }
            return scan.isComplete();
        }
    }

    private VerifyReport recheck(Iterable<Difference> rows, Iterable<Difference> documents) {
        SuspectInspector inspector = new SuspectInspector(bench, subjects);
        Spool<Difference> found = new Spool<>(bench.codec());
        try (SuspectRecheck recheck = new SuspectRecheck(inspector, this::watch, bench.codec())) {
            String doubt = recheck.run(rows, documents, found::add);
            List<String> idle = pipeline.connect().map(this::idle).orElse(List.of());
            return new VerifyReport(new VerifySummary(tables(found), doubt, idle, refusals(), notes(inspector)), found);
        } catch (RuntimeException e) {
            found.close();
            throw e;
        }
    }

    private SuspectRecheck.Watch watch(Set<String> tables) {
        List<SourceCatchUp> legs = new ArrayList<>();
        tables.stream()
                .map(this::subject)
                .collect(Collectors.groupingBy(PipelineTable::source))
                .forEach((source, own) -> legs.add(new SourceCatchUp(
                        source,
                        own.stream().map(PipelineTable::rows).toList(),
                        own.stream()
                                .flatMap(subject -> survey.destinationsOf(subject.name()).stream())
                                .collect(Collectors.toSet()))));
        return new PipelineWatch(pipeline, bench, legs, sink.longestBackoff());
    }

    private Map<String, VerifySummary.Table> tables(Iterable<Difference> found) {
        Map<String, VerifySummary.Table> tables = new TreeMap<>();
        rowsByTable.forEach((table, rows) -> {
            Map<DifferenceKind, Long> counts = new EnumMap<>(DifferenceKind.class);
            Stream.of(DifferenceKind.values()).forEach(kind -> counts.put(kind, 0L));
            tables.put(table, new VerifySummary.Table(rows, counts));
        });
        found.forEach(one ->
                Objects.requireNonNull(tables.get(one.table())).differences().merge(one.kind(), 1L, Long::sum));
        return tables;
    }

    private List<String> idle(ConnectClient connect) {
        return Stream.concat(Stream.of(pipeline.sink()), pipeline.sources().stream())
                .flatMap(connector -> connect.state(connector.name()).whyIdle(connector.name()).stream())
                .toList();
    }

    private Map<String, String> refusals() {
        Map<String, String> refusals = new LinkedHashMap<>(survey.refusals());
        pipeline.sources().stream()
                .filter(source -> source.role() == ConnectorKind.SEARCH_SOURCE && criteria.coversAllTables())
                .forEach(source ->
                        refusals.put(source.name(), "It does not read MySQL. Name the other tables with --table."));
        return refusals;
    }

    private List<String> notes(SuspectInspector inspector) {
        List<String> notes = new ArrayList<>();
        inspector
                .unsteadyFields()
                .forEach((table, fields) -> notes.add(
                        "In " + table + ", " + fields + " were not compared, since the row does not decide them."));
        if (sources.stream().anyMatch(source -> source.definition().polls())) {
            notes.add("A polling source finds deletes, and changes that leave the tracking column alone, only in its"
                    + " next pass.");
        }
        ConnectClient connect = pipeline.connect().orElse(null);
        if (connect == null) {
            notes.add("Without --connect, the pipeline's state and lag are unknown.");
        } else if (criteria.coversAllTables()) {
            TopicSubscription subscription = TopicSubscription.of(pipeline.sink());
            List<String> others = connect.topics(pipeline.sink().name()).stream()
                    .filter(topic -> subscription.includes(topic) && !topic.startsWith("__millrace-heartbeat."))
                    .filter(topic -> sources.stream()
                            .noneMatch(source -> source.transit().topics().contains(topic)))
                    .sorted()
                    .toList();
            if (!others.isEmpty()) {
                notes.add("No readable table goes to " + others + ", so their documents were not compared.");
            }
        }
        return notes;
    }
}
