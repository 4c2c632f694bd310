package dev.millrace.cli.verify;

import dev.millrace.cli.console.Failure;
import dev.millrace.cli.console.Output;
import dev.millrace.cli.console.Progress;
import dev.millrace.cli.pipeline.Connect;
import dev.millrace.cli.pipeline.Definition;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.Role;
import dev.millrace.cli.pipeline.State;
import dev.millrace.cli.verify.catchup.CatchUp;
import dev.millrace.cli.verify.catchup.Leg;
import dev.millrace.cli.verify.compare.Difference;
import dev.millrace.cli.verify.compare.Kind;
import dev.millrace.cli.verify.compare.Recheck;
import dev.millrace.cli.verify.expect.Source;
import dev.millrace.cli.verify.expect.Subject;
import dev.millrace.cli.verify.expect.WorkerSetup;
import dev.millrace.cli.verify.index.Index;
import dev.millrace.cli.verify.index.Scroll;
import dev.millrace.cli.verify.spool.Spool;
import dev.millrace.sink.SinkPreview;
import dev.millrace.source.poll.engine.RedefinedException;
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

/** Compares a pipeline's tables with its indices. It writes to neither, and prints nothing. For one thread. */
public final class Verification implements AutoCloseable {
    /** Pages can shrink four times, and a table may be altered or show a new destination meanwhile. */
    private static final int ATTEMPTS = 8;

    private final Pipeline pipeline;
    private final Criteria criteria;
    private final Output output;
    private final SinkPreview sink;
    private final Index index;
    private final List<Source> sources = new ArrayList<>();
    private final Map<String, Subject> subjects = new HashMap<>();
    private final Workbench bench;
    private final Survey survey;
    private Map<String, Long> rowsByTable = Map.of();

    public Verification(Pipeline pipeline, Criteria criteria, Output output) {
        this.pipeline = pipeline;
        this.criteria = criteria;
        this.output = output;
        sink = new SinkPreview(pipeline.sink().resolved());
        index = new Index(sink.connection(), criteria.outages(output));
        try {
            bench = new Workbench(criteria, index);
            survey = new Survey(bench.ingest());
            WorkerSetup worker = criteria.worker();
            for (Definition source : pipeline.sources()) {
                if (source.role() != Role.SEARCH_SOURCE) {
                    sources.add(new Source(source, pipeline.sink(), worker));
                }
            }
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** The caller closes the report. */
    public Report run(Progress progress) {
        String trouble = "The tables keep being altered. Try again when the migration has ended.";
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            progress.moveTo(0);
            try (Spool<Difference> rows = new Spool<>(bench.codec());
                    Spool<Difference> documents = new Spool<>(bench.codec())) {
                if (scan(progress, rows, documents)) {
                    return recheck(rows, documents);
                }
            } catch (Scroll.PageTooLargeException e) {
                survey.shrinkPages();
            } catch (Scroll.BrokenException e) {
                output.note("Beginning anew. " + e.getMessage());
                trouble = e.getMessage() + " Try again when the cluster is well.";
            } catch (RedefinedException e) {
                subjects.clear(); // The next attempt describes the tables anew.
            }
        }
        throw new Failure(trouble);
    }

    /** Looks again at a report's differences alone, and waits for the pipeline while some remain. */
    public Report recheck(Report earlier) {
        try {
            return recheck(
                    () -> earlier.stream().filter(one -> one.kind().hasRow()).iterator(),
                    () -> earlier.stream().filter(one -> !one.kind().hasRow()).iterator());
        } catch (RedefinedException e) {
            return run(Progress.silent());
        }
    }

    /** One of a report's tables. */
    public Subject subject(String table) {
        return Objects.requireNonNull(subjects.get(table), table);
    }

    public Index index() {
        return index;
    }

    @Override
    public void close() {
        sources.forEach(Source::close);
        index.close();
    }

    private boolean scan(Progress progress, Spool<Difference> rows, Spool<Difference> documents) {
        List<Subject> chosen = criteria.choose(sources.stream()
                .flatMap(source -> source.subjects(sink).stream())
                .toList());
        if (chosen.isEmpty()) {
            throw new Failure("No table of a Millrace MySQL source reaches " + pipeline.sink()
                    + ", so there is nothing to compare. Check the sink's topics, and that its source is on the same"
                    + " cluster or among the files.");
        }
        for (Subject subject : chosen) {
            Subject twin = subjects.put(subject.name(), subject);
            if (twin != null && !twin.source().equals(subject.source())) {
                throw new Failure(twin.source().definition() + " and "
                        + subject.source().definition() + " both send " + subject.name()
                        + ". Give each source its own topic.prefix.");
            }
        }
        List<Survey.Plan> plans = survey.plan(chosen, criteria.coversAllTables());
        progress.expect(plans.stream().mapToLong(Survey.Plan::estimatedRows).sum());
        try (Scan scan = new Scan(bench, survey, progress)) {
            plans.forEach(scan::read);
            rowsByTable = scan.rowsByTable();
            if (scan.isComplete()) {
                scan.suspects(rows::add, documents::add);
            }
            return scan.isComplete();
        }
    }

    private Report recheck(Iterable<Difference> rows, Iterable<Difference> documents) {
        Inspector inspector = new Inspector(bench, subjects);
        Spool<Difference> found = new Spool<>(bench.codec());
        try (Recheck recheck = new Recheck(inspector, this::watch, bench.codec())) {
            String doubt = recheck.run(rows, documents, found::add);
            return new Report(new Summary(tables(found), doubt, idle(), refusals(), notes(inspector)), found);
        } catch (RuntimeException e) {
            found.close();
            throw e;
        }
    }

    private Recheck.Watch watch(Set<String> tables) {
        List<Leg> legs = new ArrayList<>();
        tables.stream()
                .map(this::subject)
                .collect(Collectors.groupingBy(Subject::source))
                .forEach((source, own) -> legs.add(new Leg(
                        source,
                        own.stream().map(subject -> subject.rows().id()).toList(),
                        own.stream()
                                .flatMap(subject -> survey.destinationsOf(subject.name()).stream())
                                .collect(Collectors.toSet()))));
        return new CatchUp(pipeline, index, legs, criteria.patience(), criteria.settle(), sink.longestBackoff());
    }

    private Map<String, Summary.Table> tables(Iterable<Difference> found) {
        Map<String, Summary.Table> tables = new TreeMap<>();
        rowsByTable.forEach((table, rows) -> {
            Map<Kind, Long> counts = new EnumMap<>(Kind.class);
            Stream.of(Kind.values()).forEach(kind -> counts.put(kind, 0L));
            tables.put(table, new Summary.Table(rows, counts));
        });
        found.forEach(one ->
                Objects.requireNonNull(tables.get(one.table())).differences().merge(one.kind(), 1L, Long::sum));
        return tables;
    }

    private List<String> idle() {
        List<String> idle = new ArrayList<>();
        pipeline.connect()
                .ifPresent(connect -> Stream.concat(Stream.of(pipeline.sink()), pipeline.sources().stream())
                        .forEach(connector -> {
                            State state = connect.state(connector.name());
                            if (!state.isRunning()) {
                                idle.add(CatchUp.describe(connector.name(), state));
                            }
                        }));
        return idle;
    }

    private Map<String, String> refusals() {
        Map<String, String> refusals = new LinkedHashMap<>(survey.refusals());
        pipeline.sources().stream()
                .filter(source -> source.role() == Role.SEARCH_SOURCE && criteria.coversAllTables())
                .forEach(source ->
                        refusals.put(source.name(), "It does not read MySQL. Name the other tables with --table."));
        return refusals;
    }

    private List<String> notes(Inspector inspector) {
        List<String> notes = new ArrayList<>();
        inspector
                .unsteadyFields()
                .forEach((table, fields) -> notes.add(
                        "In " + table + ", " + fields + " were not compared, since the row does not decide them."));
        if (sources.stream().anyMatch(Source::polls)) {
            notes.add("A polling source finds deletes, and changes that leave the tracking column alone, only in its"
                    + " next pass.");
        }
        Connect connect = pipeline.connect().orElse(null);
        if (connect == null) {
            notes.add("Without --connect, the pipeline's state and lag are unknown.");
        } else if (criteria.coversAllTables()) {
            List<String> others = connect.topics(pipeline.sink().name()).stream()
                    .filter(topic -> pipeline.reads(topic) && !topic.startsWith("__millrace-heartbeat."))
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
