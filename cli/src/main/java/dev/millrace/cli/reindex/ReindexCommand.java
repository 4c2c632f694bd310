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
import dev.millrace.sink.api.RequestedRebuild;
import dev.millrace.sink.api.SinkContract;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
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

    @Option(names = "--drop-others", description = "Leave out the documents that these tables did not write.")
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
        RequestedRebuild.Changes changes = changes();
        ConnectClient connect = worker.require();
        Pipeline pipeline = Pipeline.find(connect, sink.strip());
        try (IndexClient indices = new IndexClient(pipeline.sink(), options.retrier(output))) {
            Reindex reindex = new Reindex(connect, choose(pipeline, connect, indices), indices, output);
            RequestedRebuild.State earlier = reindex.unfinished().orElse(null);
            String name = reindex.tables().index();
            if (abort && earlier == null) {
                throw new CommandException(name + " has no unfinished reindex.");
            } else if (abort && earlier != null) {
                reindex.ask(() -> {
                    reindex.rebuild().abort();
                    return "";
                });
                return report("aborted", name, earlier, "Deleted " + earlier.successor() + ".");
            } else if (earlier != null
                    && !changes.digest().isEmpty()
                    && !changes.digest().equals(earlier.digest())) {
                throw new CommandException(
                        "A reindex of " + name + " began with other options. End it with --abort first.");
            }
            reindex.requireRunning();
            boolean needsPass = earlier == null || reindex.needsPass();
            if (needsPass) {
                guardFields(reindex.tables());
            }
            RequestedRebuild.State state = earlier != null
                    ? earlier
                    : reindex.ask(() ->
                            reindex.rebuild().begin(changes, reindex.tables().origins(), dropsOthers));
            output.note("Building " + state.successor() + " for " + name + ".");
            try {
                return build(reindex, needsPass);
            } catch (CommandException e) {
                throw new CommandException(e.getMessage() + " " + NEXT_STEPS, e);
            }
        }
    }

    private int build(Reindex reindex, boolean needsPass) {
        String name = reindex.tables().index();
        if (needsPass) {
            runUninterrupted(reindex::startPass);
        }
        reindex.awaitPass(options.patience());
        RequestedRebuild.State state =
                reindex.unfinished().orElseThrow(() -> new CommandException("The new index has been deleted."));
        int status = verify(reindex, state.successor());
        if (status != ExitStatus.GOOD) {
            output.note("Nothing was swapped. " + NEXT_STEPS);
            return status;
        } else if (noSwap) {
            return report(
                    "verified", name, state, state.successor() + " is verified, and stays current. " + NEXT_STEPS);
        }
        runUninterrupted(() -> reindex.swap(options.patience()));
        String old = state.old().equals(name)
                ? "The old index had that name, and is deleted."
                : state.old() + " is hidden and read-only. Delete it when you like.";
        return report("swapped", name, state, name + " is now an alias of " + state.successor() + ". " + old);
    }

    private int verify(Reindex reindex, String successor) {
        IndexTables tables = reindex.tables();
        ConnectorSpec intoSuccessor = tables.sink()
                .with(Map.of(SinkContract.REBUILD_INDEX, tables.index(), SinkContract.REBUILD_INTO, successor));
        Pipeline pipeline = new Pipeline(intoSuccessor, tables.sources(), Optional.of(reindex.connect()));
        options.allowForeign();
        try (Verification verification = new Verification(pipeline, options, output);
                VerifyReport report = verification.run()) {
            if (report.status() != ExitStatus.GOOD) {
                output.result(
                        Map.of("outcome", "unverified", "new", successor, "verification", report.json(SHOWN)),
                        out -> report.print(out, SHOWN));
            }
            return report.status();
        }
    }

    private int report(String outcome, String name, RequestedRebuild.State state, String text) {
        output.result(
                Map.of("outcome", outcome, "index", name, "old", state.old(), "new", state.successor()),
                out -> out.println(text));
        return ExitStatus.GOOD;
    }

    /** This must come before the sources send the rows again, since those replace the old index's documents too. */
    private void guardFields(IndexTables tables) {
        List<String> dropped = droppedFields.stream().map(String::strip).toList();
        if (!dropped.contains("*")) {
            Set<String> foreign = ForeignFields.in(tables, options, output);
            dropped.forEach(foreign::remove);
            if (!foreign.isEmpty()) {
                throw new CommandException(
                        "Another program has edited documents of " + tables.index() + ", which have data in " + foreign
                                + " that the pipeline does not write. A reindex would destroy it, in the old index"
                                + " too. To go on without it, add --drop-field " + String.join(",", foreign) + ".");
            }
        }
    }

    private RequestedRebuild.Changes changes() {
        try {
            return new RequestedRebuild.Changes(
                    definition == null ? JsonNodeFactory.instance.objectNode() : JsonFile.read(definition), fresh);
        } catch (IllegalArgumentException e) {
            throw new CommandException(String.valueOf(e.getMessage()), e);
        }
    }

    /** Without {@code --index}, it is the sink's only index, or the only one with an unfinished reindex. */
    private IndexTables choose(Pipeline pipeline, ConnectClient connect, IndexClient indices) {
        String name = index.strip().toLowerCase(Locale.ROOT);
        if (!name.isEmpty() && indices.describe(name).isEmpty()) {
            throw new CommandException("There is no index " + name + ". Leave out --index to see the sink's indices.");
        }
        Map<String, IndexTables> all = IndexTables.of(pipeline, options.worker());
        List<IndexTables> chosen = all.values().stream()
                .filter(one -> name.isEmpty()
                        ? all.size() == 1
                                || (!one.isFamily()
                                        && indices.describe(one.index()).size() == 1
                                        && new Reindex(connect, one, indices, output)
                                                .unfinished()
                                                .isPresent())
                        : one.index().equals(name))
                .toList();
        if (chosen.size() != 1) {
            throw new CommandException(
                    all.isEmpty()
                            ? "No MySQL source of this cluster feeds " + pipeline.sink()
                                    + ", so there is nothing to read."
                            : "Name one of the indices of " + pipeline.sink() + " with --index: " + all.keySet());
        }
        IndexTables tables = chosen.get(0);
        if (tables.isFamily()) {
            throw new CommandException(
                    tables.index() + " is a family of indices that rows choose from, and a reindex replaces one.");
        } else if (tables.keepsDeleted()) {
            throw new CommandException(
                    tables.index() + " keeps deleted rows, which MySQL no longer has. Put the change into"
                            + " the sink's settings, and the sink copies the documents into a new index.");
        }
        return tables;
    }

    /** Makes SIGINT and SIGTERM wait for work that would leave a connector stopped, or an index blocked, if it were cut short. */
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
