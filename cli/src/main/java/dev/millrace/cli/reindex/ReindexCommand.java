package dev.millrace.cli.reindex;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectOptions;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.JsonFile;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.verify.Verification;
import dev.millrace.cli.verify.VerifyOptions;
import dev.millrace.cli.verify.VerifyReport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "reindex", description = "Builds and verifies a new index while the old one serves, then swaps them.")
public final class ReindexCommand extends Subcommand {
    private static final int SHOWN = 20;
    private static final String NEXT_STEPS = "Run this command again to go on, or with --abort to roll back.";

    @Mixin
    private ConnectOptions worker = new ConnectOptions();

    @Mixin
    private VerifyOptions options = new VerifyOptions();

    @Option(names = "--index", paramLabel = "NAME", description = "The index or alias, if the sink writes several.")
    private String index = "";

    @Option(names = "--definition", paramLabel = "FILE", description = "JSON with the settings and mappings to change.")
    private @Nullable Path definition;

    @Option(names = "--fresh", description = "Take no settings or mappings from the old index.")
    private boolean fresh;

    @Option(names = "--drop-others", description = "Go on although the old index has documents from elsewhere.")
    private boolean dropsOthers;

    @Option(
            names = "--drop-field",
            paramLabel = "NAME",
            split = ",",
            description = "Go on although other programs wrote this field into the documents. * stands for any.")
    private List<String> droppedFields = new ArrayList<>();

    @Option(names = "--no-swap", description = "Stop once the new index is verified. It stays current for a later run.")
    private boolean noSwap;

    @Option(names = "--abort", description = "Roll back an unfinished reindex, and delete its new index.")
    private boolean abort;

    @Parameters(arity = "0..1", paramLabel = "SINK", description = "The sink's name.")
    private String sink = "";

    @Override
    public Integer call() {
        if (!options.coversAllTables()) {
            throw new CommandException(
                    "A reindex verifies every table of its index. Leave out --table, and give --index.");
        }
        IndexChanges changes = new IndexChanges(
                definition == null ? JsonNodeFactory.instance.objectNode() : JsonFile.read(definition), fresh);
        ConnectClient connect = worker.require();
        Pipeline pipeline = Pipeline.find(connect, sink.strip());
        RebuildSink earlier = findUnfinished(connect, pipeline.sink()).orElse(null);
        try (IndexClient indices = new IndexClient(pipeline.sink(), options.retrier(output))) {
            if (earlier != null) {
                ServedIndex served = new ServedIndex(indices, earlier.served());
                IndexSwap swap = new IndexSwap(connect, earlier, served);
                if (served.isServedBy(earlier.successor())) {
                    if (abort) {
                        throw new CommandException(
                                earlier.successor() + " serves already. Run this without --abort to finish.");
                    }
                    return swap(swap);
                }
                release(pipeline, connect, earlier);
                if (abort) {
                    runUninterrupted(swap::rollBack);
                    return report("aborted", earlier, "Deleted " + earlier.successor() + ".");
                }
                requireSameJob(earlier, pipeline.sink(), changes);
            } else if (abort) {
                throw new CommandException(pipeline.sink() + " has no unfinished reindex.");
            }
            var tables = IndexTables.of(pipeline, earlier == null ? index() : earlier.served(), options.worker());
            Reindex reindex = new Reindex(connect, tables, new ServedIndex(indices, tables.index()), output);
            guardOthers(reindex);
            return build(reindex, earlier == null ? reindex.create(changes) : earlier);
        }
    }

    private int build(Reindex reindex, RebuildSink copy) {
        output.note("Building " + copy.successor() + " for " + copy.served() + ".");
        try {
            RebuildSink filling = copy;
            if (copy.phase() == RebuildSink.Phase.CREATED) {
                runUninterrupted(() -> reindex.begin(copy));
                filling = copy.in(RebuildSink.Phase.FILLING);
            }
            reindex.proceed(filling);
            reindex.awaitFilled(filling);
            int status = verify(reindex, filling);
            if (status != ExitStatus.GOOD) {
                output.note("Nothing was swapped. " + NEXT_STEPS);
                return status;
            } else if (noSwap) {
                return report("verified", copy, copy.successor() + " is verified, and stays current. " + NEXT_STEPS);
            }
            guardOthers(reindex);
            return swap(new IndexSwap(reindex.connect(), filling, reindex.served()));
        } catch (CommandException e) {
            throw new CommandException(e.getMessage() + " " + NEXT_STEPS, e);
        }
    }

    private int verify(Reindex reindex, RebuildSink copy) {
        Pipeline pipeline = new Pipeline(copy.spec(), reindex.tables().sources(), Optional.of(reindex.connect()));
        try (Verification verification = new Verification(pipeline, options, output);
                VerifyReport report = verification.run()) {
            if (report.status() != ExitStatus.GOOD) {
                output.result(
                        Map.of("outcome", "unverified", "new", copy.successor(), "verification", report.json(SHOWN)),
                        out -> report.print(out, SHOWN));
            }
            return report.status();
        }
    }

    private int swap(IndexSwap swap) {
        runUninterrupted(swap::complete);
        RebuildSink copy = swap.copy();
        String old = copy.old().equals(copy.served())
                ? "The old index had that name, and is deleted."
                : copy.old() + " is hidden and no longer written. Delete it when you like.";
        return report("swapped", copy, copy.served() + " is now an alias of " + copy.successor() + ". " + old);
    }

    private int report(String outcome, RebuildSink copy, String text) {
        output.result(
                Map.of("outcome", outcome, "index", copy.served(), "old", copy.old(), "new", copy.successor()),
                out -> out.println(text));
        return ExitStatus.GOOD;
    }

    /** This must come before the sources send the rows again, since those replace the old index's documents too. */
    private void guardOthers(Reindex reindex) {
        if (!dropsOthers) {
            reindex.served().requireOnly(reindex.tables().origins());
        }
        List<String> dropped = droppedFields.stream().map(String::strip).toList();
        if (!dropped.contains("*")) {
            Set<String> foreign = ForeignFields.in(reindex.tables(), options, output);
            dropped.forEach(foreign::remove);
            if (!foreign.isEmpty()) {
                throw new CommandException("Another program has edited documents of "
                        + reindex.served().name() + ", which have data in "
                        + foreign + " that the pipeline does not write. A reindex would destroy it, in the old index"
                        + " too. To go on without it, add --drop-field " + String.join(",", foreign) + ".");
            }
        }
    }

    private String index() {
        return index.strip().toLowerCase(Locale.ROOT);
    }

    private void requireSameJob(RebuildSink earlier, ConnectorSpec sinkNow, IndexChanges changes) {
        boolean same = earlier.isCopyOf(sinkNow)
                && (index().isEmpty() || index().equals(earlier.served()))
                && (changes.digest().isEmpty() || changes.digest().equals(earlier.changes()));
        if (!same) {
            throw new CommandException(
                    "A reindex of " + earlier.served() + " began with other options, or with other settings of "
                            + sinkNow + ". End it with --abort first.");
        }
    }

    private static Optional<RebuildSink> findUnfinished(ConnectClient connect, ConnectorSpec sink) {
        Optional<ConnectorSpec> found = connect.connector(RebuildSink.nameFor(sink.name()));
        if (found.isPresent() && !found.get().owner().equals(sink.name())) {
            throw new CommandException(
                    "A reindex needs the connector name " + found.get() + ", which is taken. Rename that one.");
        }
        return found.map(RebuildSink::new);
    }

    /** Resumes what a killed run may have left stopped. */
    private static void release(Pipeline pipeline, ConnectClient connect, RebuildSink earlier) {
        boolean mayBeReloading = earlier.phase() == RebuildSink.Phase.CREATED;
        Stream<ConnectorSpec> reloaded = pipeline.sources().stream().filter(source -> mayBeReloading && source.polls());
        Stream.concat(Stream.of(pipeline.sink()), reloaded)
                .map(ConnectorSpec::name)
                .filter(name -> connect.state(name).isStopped())
                .forEach(connect::resume);
    }

    /** Makes SIGINT and SIGTERM wait for work that would leave a connector stopped if it were cut short. */
    private static void runUninterrupted(Runnable work) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        Runtime.getRuntime().addShutdownHook(new Thread(done::join, "millrace-finishing"));
        try {
            work.run();
        } finally {
            done.complete(true);
        }
    }
}
