package dev.millrace.cli.reindex;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.CommandOutput;
import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectOptions;
import dev.millrace.cli.pipeline.ConnectorKind;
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
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "reindex", description = "Builds and verifies a new index while the old one serves, then swaps them.")
public final class ReindexCommand implements Callable<Integer> {
    private static final int SHOWN = 20;
    private static final String WAYS_ON = "Run this command again to go on, or with --abort to roll back.";

    @Mixin
    private ConnectOptions worker = new ConnectOptions();

    @Mixin
    private CommandOutput output = new CommandOutput();

    @Mixin
    private VerifyOptions criteria = new VerifyOptions();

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
        if (!criteria.coversAllTables()) {
            throw new CommandException(
                    "A reindex verifies every table of its index. Leave out --table, and give --index.");
        }
        IndexChanges blueprint = new IndexChanges(
                definition == null ? JsonNodeFactory.instance.objectNode() : JsonFile.read(definition), fresh);
        ConnectClient connect = worker.require();
        Pipeline pipeline = Pipeline.find(connect, sink.strip());
        RebuildSink earlier = earlier(connect, pipeline.sink()).orElse(null);
        try (IndexClient indices = new IndexClient(pipeline.sink(), criteria.outages(output))) {
            if (earlier != null) {
                ServedIndex served = new ServedIndex(indices, earlier.served());
                IndexSwap handover = new IndexSwap(connect, earlier, served);
                if (served.isServedBy(earlier.successor())) {
                    if (abort) {
                        throw new CommandException(
                                earlier.successor() + " serves already. Run this without --abort to finish.");
                    }
                    return swap(handover);
                }
                release(pipeline, connect, earlier);
                if (abort) {
                    Uninterrupted.run(handover::rollBack);
                    return report("aborted", earlier, "Deleted " + earlier.successor() + ".");
                }
                requireSameJob(earlier, pipeline.sink(), blueprint);
            } else if (abort) {
                throw new CommandException(pipeline.sink() + " has no unfinished reindex.");
            }
            IndexTables contents =
                    IndexTables.of(pipeline, earlier == null ? index() : earlier.served(), criteria.worker());
            Reindex reindex =
                    new Reindex(pipeline, connect, contents, new ServedIndex(indices, contents.index()), output);
            guardOthers(reindex);
            return build(reindex, earlier == null ? reindex.create(blueprint) : earlier);
        }
    }

    private int build(Reindex reindex, RebuildSink builder) {
        output.note("Building " + builder.successor() + " for " + builder.served() + ".");
        try {
            boolean isNew = builder.phase() == RebuildSink.Phase.CREATED;
            if (isNew) {
                Uninterrupted.run(() -> reindex.begin(builder));
            }
            RebuildSink filling = isNew ? builder.in(RebuildSink.Phase.FILLING) : builder;
            reindex.proceed(filling);
            reindex.awaitFilled(filling);
            int status = verify(reindex.into(filling), builder);
            if (status != ExitStatus.GOOD) {
                output.note("Nothing was swapped. " + WAYS_ON);
                return status;
            } else if (noSwap) {
                return report("verified", builder, builder.successor() + " is verified, and stays current. " + WAYS_ON);
            }
            guardOthers(reindex);
            return swap(new IndexSwap(reindex.connect(), filling, reindex.served()));
        } catch (CommandException e) {
            throw new CommandException(e.getMessage() + " " + WAYS_ON, e);
        }
    }

    private int verify(Pipeline pipeline, RebuildSink builder) {
        try (Verification verification = new Verification(pipeline, criteria, output);
                VerifyReport report = verification.run()) {
            if (report.status() != ExitStatus.GOOD) {
                output.result(
                        Map.of("outcome", "unverified", "new", builder.successor(), "verification", report.json(SHOWN)),
                        out -> report.print(out, SHOWN));
            }
            return report.status();
        }
    }

    private int swap(IndexSwap handover) {
        Uninterrupted.run(handover::complete);
        RebuildSink builder = handover.builder();
        String old = builder.old().equals(builder.served())
                ? "The old index had that name, and is deleted."
                : builder.old() + " is hidden and no longer written. Delete it when you like.";
        return report("swapped", builder, builder.served() + " is now an alias of " + builder.successor() + ". " + old);
    }

    private int report(String outcome, RebuildSink builder, String text) {
        output.result(
                Map.of("outcome", outcome, "index", builder.served(), "old", builder.old(), "new", builder.successor()),
                out -> out.println(text));
        return ExitStatus.GOOD;
    }

    /** This must come before the sources send the rows again, since those replace the old index's documents too. */
    private void guardOthers(Reindex reindex) {
        if (!dropsOthers) {
            reindex.requireNoOthers();
        }
        List<String> dropped = droppedFields.stream().map(String::strip).toList();
        if (!dropped.contains("*")) {
            Set<String> foreign = ForeignFields.in(reindex.contents(), criteria, output);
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

    private void requireSameJob(RebuildSink earlier, ConnectorSpec sinkNow, IndexChanges blueprint) {
        boolean same = earlier.isCopyOf(sinkNow)
                && (index().isEmpty() || index().equals(earlier.served()))
                && (blueprint.digest().isEmpty() || blueprint.digest().equals(earlier.blueprint()));
        if (!same) {
            throw new CommandException(
                    "A reindex of " + earlier.served() + " began with other options, or with other settings of "
                            + sinkNow + ". End it with --abort first.");
        }
    }

    private static Optional<RebuildSink> earlier(ConnectClient connect, ConnectorSpec sink) {
        Optional<ConnectorSpec> found = connect.connector(RebuildSink.nameFor(sink.name()));
        if (found.isPresent() && !found.get().owner().equals(sink.name())) {
            throw new CommandException(
                    "A reindex needs the connector name " + found.get() + ", which is taken. Rename that one.");
        }
        return found.map(RebuildSink::new);
    }

    /** Resumes what a killed run may have left stopped. */
    private static void release(Pipeline pipeline, ConnectClient connect, RebuildSink earlier) {
        Stream<ConnectorSpec> reloaded = pipeline.sources().stream()
                .filter(source ->
                        source.role() == ConnectorKind.POLLING_SOURCE && earlier.phase() == RebuildSink.Phase.CREATED);
        Stream.concat(Stream.of(pipeline.sink()), reloaded)
                .map(ConnectorSpec::name)
                .filter(name -> connect.state(name).isStopped())
                .forEach(connect::resume);
    }
}
