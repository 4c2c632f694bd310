package dev.millrace.cli.reindex;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.CommandOutput;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.SearchRetrier;
import dev.millrace.cli.verify.VerifyOptions;
import dev.millrace.core.Origin;
import dev.millrace.sink.api.DocumentRecipe;
import dev.millrace.sink.api.SinkContract;
import dev.millrace.sink.api.SinkPreview;
import dev.millrace.source.api.RereadPlan;
import dev.millrace.source.api.SourceReader;
import dev.millrace.source.api.TableRows;
import dev.millrace.transforms.TransformChainText;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.connect.sink.SinkRecord;

/** The tables that must be read again when a pipeline's settings change. */
public final class PassPlan {
    private static final Duration RESTART = Duration.ofMinutes(2);

    private final WorkerSetup setup;
    private final CommandOutput output;
    private final List<Pass> passes = new ArrayList<>();
    private final List<String> obstacles = new ArrayList<>();
    private final Map<ConnectorSpec, RereadPlan> requests = new LinkedHashMap<>();

    /** The tables whose pass is planned or held back already, as their documents name them. */
    private final Set<Origin> considered = new HashSet<>();

    /** {@code rows} is the server's estimate. */
    public record Pass(String source, String table, long rows, List<String> indices, String reason) {
        @Override
        public String toString() {
            return String.format(
                    Locale.ROOT,
                    "%s reads %s again (about %,d rows)%s, because %s.",
                    source,
                    table,
                    rows,
                    indices.isEmpty() ? "" : " to rebuild " + String.join(", ", indices),
                    reason);
        }
    }

    public PassPlan(WorkerSetup setup, CommandOutput output) {
        this.setup = setup;
        this.output = output;
    }

    /**
     * A source notices a change of its transforms itself, so its passes are only announced.
     *
     * @param pipelines finds the sinks that it may feed, as they will be
     * @throws CommandException if one of those passes would destroy another program's fields
     */
    public void addSource(
            ConnectorSpec before, ConnectorSpec after, List<String> changed, Supplier<List<Pipeline>> pipelines) {
        if (after.kind() == ConnectorKind.SEARCH_SOURCE
                || changed.stream().noneMatch(name -> name.matches("(transforms|predicates)(\\..*)?"))) {
            return;
        }
        Set<String> tables = new HashSet<>();
        List<String> losses = new ArrayList<>();
        try (SourceReader reader = after.openReader()) {
            for (TableRows table : reader.tables()) {
                if (table.problem() == null && transformsDiffer(before, after, table, table.topic())) {
                    passes.add(new Pass(
                            after.name(), table.name(), table.estimatedRows(), List.of(), "its transforms change"));
                    tables.add(table.name());
                    considered.add(table.origin());
                }
            }
            for (Pipeline pipeline : tables.isEmpty() ? List.<Pipeline>of() : pipelines.get()) {
                for (IndexTables index : IndexTables.of(pipeline, setup).values()) {
                    boolean isRead =
                            index.tables(after).stream().map(TableRows::name).anyMatch(tables::contains);
                    Set<String> foreign = isRead ? ForeignFields.in(index, new VerifyOptions(), output) : Set.of();
                    if (!foreign.isEmpty()) {
                        losses.add(foreign + " in " + index.index());
                    }
                }
            }
        } catch (RuntimeException e) {
            output.note(after + " will read the tables again whose transforms change. " + CommandException.describe(e));
        }
        if (!losses.isEmpty()) {
            throw new CommandException("With its new transforms, " + after
                    + " would read tables again, and so destroy what another program has" + " written: "
                    + String.join(", ", losses)
                    + ". No connector was changed. First give the sink write.method=upsert, which keeps such fields.");
        }
    }

    /** {@code pipeline} finds the sink's sources as they will be. */
    public void addSink(ConnectorSpec before, ConnectorSpec sink, Supplier<Pipeline> pipeline, List<String> changed) {
        if (changed.stream().noneMatch(SinkContract::shapesIndices)) {
            return;
        }
        String remedy = " Name the tables of " + sink + " in their sources' reread.tables.";
        try (IndexClient indices = new IndexClient(sink, SearchRetrier.noRetries())) {
            Pipeline after = pipeline.get();
            Optional<SinkPreview> former = formerPreview(before, sink, changed);
            Map<String, IndexTables> byIndex = IndexTables.of(after, setup);
            Map<String, Set<String>> foreign = new HashMap<>();
            for (ConnectorSpec source : after.sources()) {
                if (source.kind() == ConnectorKind.SEARCH_SOURCE) {
                    output.note("If the documents of " + source + " are to change too, reset its offsets.");
                    continue;
                }
                PipelineSource.forEachTable(source, sink, setup, table -> {
                    SinkRecord marker = table.source().path().carry(table.rows().marker());
                    List<DocumentRecipe> recipes = marker == null
                            ? List.of()
                            : table.sink().recipes(marker.topic(), table.rows().origin());
                    if (marker == null || recipes.isEmpty()) {
                        return;
                    }
                    String reason = "";
                    if (transformsDiffer(before, sink, table.rows(), marker.originalTopic())) {
                        reason = "the sink's transforms change";
                    } else if (!textsOf(former, marker.topic(), table.rows())
                            .containsAll(
                                    recipes.stream().map(DocumentRecipe::text).toList())) {
                        reason = "its documents' index, id, routing or content change";
                    } else if (recipes.stream().anyMatch(recipe -> awaitsPass(indices, recipe))) {
                        reason = "the index's definition changes";
                    }
                    if (!reason.isEmpty()) {
                        request(
                                source,
                                table.rows(),
                                recipes,
                                reason,
                                index -> foreign.computeIfAbsent(
                                        index,
                                        unused -> ForeignFields.in(
                                                Objects.requireNonNull(byIndex.get(index)),
                                                new VerifyOptions(),
                                                output)));
                    }
                });
            }
        } catch (RuntimeException e) {
            obstacles.add("Cannot tell which tables must be read again. " + CommandException.describe(e) + remedy);
        }
    }

    /**
     * Plans a pass for each table of the source that this sink's indices have lost.
     *
     * @param pipelines finds all the sinks that the source feeds, since each of them gets the pass
     */
    public void addLost(
            ConnectClient connect,
            ConnectorSpec source,
            ConnectorSpec sink,
            boolean isNewSink,
            Supplier<List<Pipeline>> pipelines) {
        List<IndexTables> fed = new ArrayList<>();
        IdentityHashMap<IndexTables, Set<String>> scanned = new IdentityHashMap<>();
        try {
            LostDocuments.forEach(connect, source, sink, isNewSink, setup, (table, indices) -> {
                if (!considered.add(table.origin())) {
                    return;
                }
                if (fed.isEmpty()) {
                    pipelines.get().stream()
                            .filter(pipeline -> pipeline.sources().contains(source))
                            .forEach(pipeline ->
                                    fed.addAll(IndexTables.of(pipeline, setup).values()));
                }
                Map<String, Set<String>> foreign = new TreeMap<>();
                fed.stream()
                        .filter(index -> index.tables(source).stream()
                                .anyMatch(one -> one.origin().equals(table.origin())))
                        .forEach(index -> foreign.put(
                                index.index(),
                                scanned.computeIfAbsent(
                                        index, unused -> ForeignFields.in(index, new VerifyOptions(), output))));
                requestUnlessLossy(source, table, indices, "its documents are not there", foreign);
            });
        } catch (RuntimeException e) {
            output.note("Cannot tell whether the indices of " + sink + " still have their documents. "
                    + CommandException.describe(e));
        }
    }

    public List<Pass> passes() {
        return passes;
    }

    /** The passes that are due and will not be asked for, each with the remedy. */
    public List<String> obstacles() {
        return obstacles;
    }

    public boolean asksSources() {
        return !requests.isEmpty();
    }

    /** The sinks must be stopped by now, or they would take the rows in the old way. */
    public void carryOut(ConnectClient connect) {
        requests.forEach((source, plan) -> {
            if (source.polls() && connect.state(source.name()).isSuspended()) {
                obstacles.add(source
                        + " is not running, so it was not asked to read again. Name the tables in its reread.tables.");
            } else {
                connect.reread(source, plan, RESTART);
            }
        });
    }

    /** A pass replaces documents whole, so it is not asked for where that would destroy another program's fields. */
    private void request(
            ConnectorSpec source,
            TableRows table,
            List<DocumentRecipe> recipes,
            String reason,
            Function<String, Set<String>> foreignFields) {
        considered.add(table.origin());
        if (recipes.stream().anyMatch(DocumentRecipe::keepsDeleted)) {
            obstacles.add(table.name() + " must be read again, because " + reason
                    + ". But under keep.deleted nothing would remove"
                    + " documents whose id or routing changes. If neither does, name the table in reread.tables of "
                    + source + ".");
            return;
        }
        List<String> indices = recipes.stream()
                .map(recipe -> recipe.destination().indices())
                .distinct()
                .toList();
        requestUnlessLossy(
                source,
                table,
                indices,
                reason,
                indices.stream().collect(Collectors.toMap(index -> index, foreignFields)));
    }

    /** {@code foreignFields} are by index. */
    private void requestUnlessLossy(
            ConnectorSpec source,
            TableRows table,
            List<String> indices,
            String reason,
            Map<String, Set<String>> foreignFields) {
        for (Map.Entry<String, Set<String>> foreign : foreignFields.entrySet()) {
            if (!foreign.getValue().isEmpty()) {
                obstacles.add(table.name() + " must be read again, because " + reason + ". But that would destroy "
                        + foreign.getValue() + ", which another program has written into " + foreign.getKey()
                        + ". To go on without them, name the table in reread.tables of " + source + ".");
                return;
            }
        }
        passes.add(new Pass(source.name(), table.name(), table.estimatedRows(), indices, reason));
        requests.computeIfAbsent(source, unused -> new RereadPlan(source.polls()))
                .addAll(table);
    }

    private static boolean awaitsPass(IndexClient indices, DocumentRecipe recipe) {
        return indices.describe(recipe.destination().indices())
                .propertyStream()
                .anyMatch(index -> recipe.awaitsPassIn(index.getKey(), index.getValue()));
    }

    private static boolean transformsDiffer(ConnectorSpec before, ConnectorSpec after, TableRows table, String topic) {
        return !new TransformChainText(before.settings())
                .of(table.origin(), topic)
                .equals(new TransformChainText(after.settings()).of(table.origin(), topic));
    }

    private static List<String> textsOf(Optional<SinkPreview> sink, String topic, TableRows table) {
        return sink.stream()
                .flatMap(one -> one.recipes(topic, table.origin()).stream())
                .map(DocumentRecipe::text)
                .toList();
    }

    /** The deployed settings are not trusted, so those that differ are taken as they are written, without this machine's secrets. */
    private static Optional<SinkPreview> formerPreview(
            ConnectorSpec before, ConnectorSpec after, List<String> changed) {
        Map<String, String> settings = new HashMap<>(after.resolved());
        changed.stream()
                .filter(SinkContract::shapesIndices)
                .forEach(name -> settings.compute(
                        name, (unused, now) -> before.settings().get(name)));
        try {
            return Optional.of(new SinkPreview(settings));
        } catch (ConfigException e) {
            return Optional.empty();
        }
    }
}
