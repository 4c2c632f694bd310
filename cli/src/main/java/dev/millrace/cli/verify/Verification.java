package dev.millrace.cli.verify;

import dev.millrace.cli.compare.ComparedRow;
import dev.millrace.cli.compare.RowComparer;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.CommandOutput;
import dev.millrace.cli.deadletters.DeadLetter;
import dev.millrace.cli.deadletters.DeadLetters;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.TopicSubscription;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.search.DocumentScroll;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.IngestSimulator;
import dev.millrace.cli.topics.SinkTopics;
import dev.millrace.core.Throttle;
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
import java.util.stream.Stream;
import me.tongfei.progressbar.ProgressBar;
import org.jspecify.annotations.Nullable;

/**
 * Compares a pipeline's tables with its indices, and writes to neither. {@link ScanPlanner} finds where the tables go,
 * {@link HashScan} finds suspects, and {@link SuspectRecheck} proves or clears them. It is not thread-safe.
 */
public final class Verification implements AutoCloseable {
    /** Pages can shrink four times, and a table may be altered or show a new destination meanwhile. */
    private static final int ATTEMPTS = 8;

    private final Pipeline pipeline;
    private final VerifyOptions options;
    private final CommandOutput output;
    private final OpenPipeline open;
    private final Map<String, PipelineTable> tables = new HashMap<>();
    private final VerifyContext context;
    private final ScanPlanner planner;
    private Map<String, Long> rowsByTable = Map.of();
    private boolean hasScanned;
    private boolean hasTriedKafka;
    private @Nullable SinkTopics sinkTopics;

    public Verification(Pipeline pipeline, VerifyOptions options, CommandOutput output) {
        this.pipeline = pipeline;
        this.options = options;
        this.output = output;
        Throttle rowThrottle = options.newThrottle();
        open = new OpenPipeline(pipeline, options.worker(), options.retrier(output));
        IngestSimulator ingest = new IngestSimulator(open.index());
        RowComparer comparer = new RowComparer(open.index(), ingest, options.ignoredFields());
        context = new VerifyContext(
                options, open.index(), ingest, comparer, new DifferenceCodec(), rowThrottle, options.newThrottle());
        planner = new ScanPlanner(comparer);
    }

    /** Shows a progress bar while it works. The caller closes the report. */
    public VerifyReport run() {
        try (ProgressBar progress = output.progress("verify", "rows", -1)) {
            return run(progress);
        }
    }

    private VerifyReport run(ProgressBar progress) {
        String trouble = "The tables keep being altered. Try again when the migration has ended.";
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            progress.stepTo(0);
            try (Spool<Difference> rows = new Spool<>(context.codec());
                    Spool<Difference> documents = new Spool<>(context.codec())) {
                if (scan(progress, rows, documents)) {
                    return recheck(rows, documents);
                }
            } catch (DocumentScroll.PageTooLargeException e) {
                planner.shrinkPages();
            } catch (DocumentScroll.BrokenException e) {
                output.note("Beginning anew. " + e.getMessage());
                trouble = e.getMessage() + " Try again when the cluster is well.";
            } catch (TableRows.AlteredException e) {
                tables.clear(); // The next attempt describes the tables anew.
            }
        }
        throw new CommandException(trouble);
    }

    /** Verifies only the rows that the dead letters name and that are still rejected. The caller closes the report. */
    VerifyReport run(SinkTopics topics) {
        List<PipelineTable> chosen = options.tables().chooseIn(open);
        List<Difference> suspects = new ArrayList<>();
        Map<String, Long> counts = new HashMap<>();
        DeadLetters letters = DeadLetters.read(open, chosen, topics);
        letters.gap().ifPresent(output::note);
        for (DeadLetter letter : letters.unresolved()) {
            PipelineTable table = letter.source();
            ComparedRow row = letter.row();
            if (table != null && row != null) {
                tables.put(table.name(), table);
                counts.merge(table.name(), 1L, Long::sum);
                suspects.addAll(Difference.allOf(table.name(), row));
            }
        }
        planner.plan(List.copyOf(tables.values()), false);
        rowsByTable = counts;
        return recheck(
                suspects.stream().filter(one -> one.kind().hasRow()).toList(),
                suspects.stream().filter(one -> !one.kind().hasRow()).toList());
    }

    /** Looks again at a report's differences alone, and waits for the pipeline while some remain. */
    VerifyReport recheck(VerifyReport earlier) {
        try {
            return recheck(
                    () -> earlier.stream().filter(one -> one.kind().hasRow()).iterator(),
                    () -> earlier.stream().filter(one -> !one.kind().hasRow()).iterator());
        } catch (TableRows.AlteredException e) {
            return run();
        }
    }

    /** Returns the table that has this name in a report. */
    PipelineTable table(String table) {
        return Objects.requireNonNull(tables.get(table), table);
    }

    IndexClient index() {
        return open.index();
    }

    @Override
    public void close() {
        open.close();
        if (sinkTopics != null) {
            sinkTopics.close();
        }
    }

    private boolean scan(ProgressBar progress, Spool<Difference> rows, Spool<Difference> documents) {
        List<PipelineTable> chosen = options.tables().chooseIn(open);
        for (PipelineTable table : chosen) {
            PipelineTable twin = tables.put(table.name(), table);
            if (twin != null && !twin.source().equals(table.source())) {
                throw new CommandException(twin.source().spec() + " and "
                        + table.source().spec() + " both send " + table.name()
                        + ". Give each source its own topic.prefix.");
            }
        }
        List<ScanPlanner.Plan> plans = planner.plan(chosen, options.coversAllTables());
        progress.maxHint(
                plans.stream().mapToLong(ScanPlanner.Plan::estimatedRows).sum());
        try (HashScan scan = new HashScan(context, planner, progress)) {
            plans.forEach(scan::read);
            rowsByTable = scan.rowsByTable();
            hasScanned = true;
            if (scan.isComplete()) {
                scan.suspects(rows::add, documents::add);
            }
            return scan.isComplete();
        }
    }

    private VerifyReport recheck(Iterable<Difference> rows, Iterable<Difference> documents) {
        SuspectInspector inspector = new SuspectInspector(context, tables);
        Spool<Difference> found = new Spool<>(context.codec());
        try (SuspectRecheck recheck = new SuspectRecheck(inspector, this::watch, context.codec())) {
            String doubt = recheck.run(rows, documents, found::add);
            List<String> idle = pipeline.connect().map(this::idle).orElse(List.of());
            var summary = new VerifySummary(
                    summarize(found),
                    doubt,
                    idle,
                    refusals(),
                    notes(context.comparer().unstableFields()));
            return new VerifyReport(summary, found);
        } catch (RuntimeException e) {
            found.close();
            throw e;
        }
    }

    private SuspectRecheck.Watch watch(Set<String> names) {
        if (!hasTriedKafka) {
            hasTriedKafka = true;
            sinkTopics = SinkTopics.ifReachable(
                    options.kafka(),
                    pipeline,
                    why -> output.note("The sink counts as done once the index is quiet. " + why));
        }
        List<PipelineTable> watched = names.stream().map(this::table).toList();
        List<SourceCatchUp> sources = SourceCatchUp.ofEach(watched, table -> planner.destinationsOf(table.name()));
        SinkCatchUp sink = sinkTopics == null ? null : new SinkCatchUp(sinkTopics, SinkCatchUp.topicsOf(watched));
        return new PipelineWatch(open, sources, sink, options.patience(), options.settle());
    }

    private Map<String, VerifySummary.Table> summarize(Iterable<Difference> found) {
        Map<String, VerifySummary.Table> summaries = new TreeMap<>();
        rowsByTable.forEach((table, rows) -> {
            Map<DifferenceKind, Long> counts = new EnumMap<>(DifferenceKind.class);
            Stream.of(DifferenceKind.values()).forEach(kind -> counts.put(kind, 0L));
            summaries.put(table, new VerifySummary.Table(rows, counts));
        });
        found.forEach(one ->
                Objects.requireNonNull(summaries.get(one.table())).differences().merge(one.kind(), 1L, Long::sum));
        return summaries;
    }

    private List<String> idle(ConnectClient connect) {
        return Stream.concat(Stream.of(pipeline.sink()), pipeline.sources().stream())
                .flatMap(connector -> connect.state(connector.name()).whyIdle(connector.name()).stream())
                .toList();
    }

    private Map<String, String> refusals() {
        Map<String, String> refusals = new LinkedHashMap<>(planner.refusals());
        pipeline.sources().stream()
                .filter(source -> source.kind() == ConnectorKind.SEARCH_SOURCE && options.coversAllTables())
                .forEach(source ->
                        refusals.put(source.name(), "It does not read MySQL. Name the other tables with --table."));
        return refusals;
    }

    private List<String> notes(Map<String, Set<String>> unstableFields) {
        List<String> notes = new ArrayList<>();
        unstableFields.forEach((table, fields) ->
                notes.add("In " + table + ", " + fields + " were not compared, since the row does not decide them."));
        if (open.sources().stream().anyMatch(source -> source.spec().polls())) {
            notes.add("A polling source finds deletes, and changes that leave the tracking column alone, only in its"
                    + " next pass.");
        }
        ConnectClient connect = pipeline.connect().orElse(null);
        if (connect == null) {
            notes.add("Without --connect, the pipeline's state and lag are unknown.");
        } else if (options.coversAllTables() && hasScanned) {
            TopicSubscription subscription = TopicSubscription.of(pipeline.sink());
            List<String> others = connect.topics(pipeline.sink().name()).stream()
                    .filter(topic -> subscription.includes(topic) && !topic.startsWith("__millrace-heartbeat."))
                    .filter(topic -> open.sources().stream()
                            .noneMatch(source -> source.path().topics().contains(topic)))
                    .sorted()
                    .toList();
            if (!others.isEmpty()) {
                notes.add("No readable table goes to " + others + ", so their documents were not compared.");
            }
        }
        return notes;
    }
}
