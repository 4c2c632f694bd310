package dev.millrace.cli.apply;

import static java.util.stream.Collectors.toMap;

import dev.millrace.cli.apply.DeploymentStep.Action;
import dev.millrace.cli.check.MappingChecker;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.CommandOutput;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorDefaults;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.PipelineStepException;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.reindex.PassPlan;
import dev.millrace.cli.reindex.UnfedIndices;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Brings a cluster's connectors in line with their files. A connector that is right already is not touched. */
public final class Deployment {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    /** A repair leaves these settings behind. They have done their work, so a file need not have them. */
    private static final Set<String> REQUESTS =
            Set.of("reread.tables", "reread.keys", "reread.id", ConnectorDefaults.SETTLED_LETTERS);

    private static final Predicate<String> DEFINES_INDEX = Pattern.compile(
                    "(^|\\.)(mapping\\.overrides|index\\.(settings|aliases))$")
            .asPredicate();

    private final ConnectClient connect;
    private final CommandOutput output;
    private final WorkerSetup setup;
    private final PassPlan passes;
    /** The cluster's connectors as they will be. */
    private final List<ConnectorSpec> all;

    private final Map<ConnectorSpec, DeploymentStep> steps = new LinkedHashMap<>();

    /** Plans the steps, has the worker validate each connector that would change, and says what will be read again. */
    public Deployment(ConnectClient connect, List<ConnectorSpec> written, WorkerSetup setup, CommandOutput output) {
        List<ConnectorSpec> wanted = ConnectorDefaults.fill(written, connect);
        this.setup = setup;
        passes = new PassPlan(setup, output);
        this.connect = connect;
        this.output = output;
        Map<String, ConnectorSpec> present =
                connect.connectors().stream().collect(toMap(ConnectorSpec::name, one -> one));
        wanted.stream()
                .sorted(Comparator.comparing(one -> one.kind() == ConnectorKind.SINK))
                .forEach(one -> steps.put(one, plan(one, present.get(one.name()))));
        List<String> refusals = new ArrayList<>();
        steps.forEach((connector, step) -> {
            if (step.action() != Action.KEEP) {
                connect.validate(connector)
                        .forEach((setting, errors) ->
                                errors.forEach(error -> refusals.add(connector + ": " + setting + ": " + error)));
            }
        });
        if (!refusals.isEmpty()) {
            refusals.forEach(output::note);
            throw new CommandException("The worker refuses these settings, so no connector was changed.");
        }
        all = Stream.concat(
                        wanted.stream(),
                        present.values().stream()
                                .filter(one -> wanted.stream()
                                        .noneMatch(file -> file.name().equals(one.name()))))
                .toList();
        steps.forEach(this::tryChangedDefinitions);
        steps.forEach((connector, step) -> {
            ConnectorSpec before = present.get(connector.name());
            if (before != null && connector.kind().isSource()) {
                passes.addSource(before, connector, step.settings(), this::pipelines);
            } else if (before != null && connector.kind() == ConnectorKind.SINK && step.action() == Action.UPDATE) {
                passes.addSink(before, connector, () -> pipelineOf(connector), step.settings());
            }
        });
        planLost(passes, present::containsKey, name -> !present.containsKey(name));
    }

    /** Only the search cluster can tell whether it knows a type or an analyser, so it gets a trial index. */
    private void tryChangedDefinitions(ConnectorSpec sink, DeploymentStep step) {
        if (sink.kind() != ConnectorKind.SINK || step.settings().stream().noneMatch(DEFINES_INDEX)) {
            return;
        }
        List<String> refusals;
        try {
            refusals = MappingChecker.refusedDefinitions(pipelineOf(sink), setup);
        } catch (CommandException | KafkaException | PipelineStepException e) {
            output.note("Cannot have the cluster try the indices of " + sink + ". " + CommandException.describe(e));
            return;
        }
        if (!refusals.isEmpty()) {
            refusals.forEach(output::note);
            throw new CommandException("The search cluster refuses these settings, so no connector was changed.");
        }
    }

    /** Adds passes for the tables of some sources that their indices have lost, and announces the plan. */
    private void planLost(PassPlan plan, Predicate<String> sources, Predicate<String> newSinks) {
        for (ConnectorSpec sink : steps.keySet()) {
            if (sink.kind() == ConnectorKind.SINK) {
                all.stream()
                        .filter(source ->
                                source.kind().isSource() && sources.test(source.name()) && mayFeed(source, sink))
                        .forEach(source ->
                                plan.addLost(connect, source, sink, newSinks.test(sink.name()), this::pipelines));
            }
        }
        plan.passes().forEach(pass -> output.note(pass.toString()));
    }

    private boolean mayFeed(ConnectorSpec source, ConnectorSpec sink) {
        try {
            return Pipeline.feeds(source, sink, Optional.of(connect));
        } catch (CommandException unreadable) {
            return false; // Its prefix is a secret that this machine does not have.
        }
    }

    /** A new connector may find the offsets of an earlier one of its name, which Connect shows only once it exists. */
    private void reloadBehindOldOffsets() {
        List<String> created = steps.values().stream()
                .filter(step -> step.action() == Action.CREATE)
                .map(DeploymentStep::connector)
                .toList();
        PassPlan late = new PassPlan(setup, output);
        planLost(late, created::contains, name -> false);
        late.carryOut(connect);
        passes.passes().addAll(late.passes());
        passes.obstacles().addAll(late.obstacles());
    }

    public List<DeploymentStep> steps() {
        return List.copyOf(steps.values());
    }

    public PassPlan passes() {
        return passes;
    }

    /** The passes are asked for before the sinks get their settings, so that an interrupted run is planned again. */
    public void carryOut() {
        // A stop is the only way to know that no task with the old settings will get rows of a pass.
        List<String> stopped = steps.keySet().stream()
                .filter(one -> one.kind() == ConnectorKind.SINK
                        && passes.asksSources()
                        && isUpdated(one)
                        && connect.state(one.name()).isRunning())
                .map(ConnectorSpec::name)
                .toList();
        try {
            stopped.forEach(connect::stop);
            steps.keySet().stream()
                    .filter(one -> one.kind() != ConnectorKind.SINK)
                    .forEach(this::deploy);
            passes.carryOut(connect);
            steps.keySet().stream()
                    .filter(one -> one.kind() == ConnectorKind.SINK)
                    .forEach(this::deploy);
        } finally {
            for (String sink : stopped) {
                connect.resume(sink);
                Waiting.upTo(PATIENCE, () -> !connect.state(sink).isSuspended());
            }
        }
        reloadBehindOldOffsets();
    }

    private boolean isUpdated(ConnectorSpec connector) {
        return Objects.requireNonNull(steps.get(connector)).action() == Action.UPDATE;
    }

    private void deploy(ConnectorSpec connector) {
        Action action = Objects.requireNonNull(steps.get(connector)).action();
        if (action != Action.KEEP) {
            put(connector);
        }
        if (!connector.initialOffsets().isEmpty()) {
            position(connector, action == Action.CREATE);
        }
    }

    /** Notes the passes that the user must see to, and the indices that a change has left without a table. */
    public void noteLeftovers() {
        passes.obstacles().forEach(output::note);
        if (steps.values().stream().noneMatch(step -> step.action() == Action.UPDATE)) {
            return;
        }
        try {
            steps.keySet().stream()
                    .filter(one -> one.kind() == ConnectorKind.SINK)
                    .flatMap(sink -> UnfedIndices.of(pipelineOf(sink), all, setup).stream())
                    .distinct()
                    .forEach(output::note);
        } catch (RuntimeException e) {
            output.note("Cannot look for indices that no table feeds. " + CommandException.describe(e));
        }
    }

    private List<Pipeline> pipelines() {
        return all.stream()
                .filter(one -> one.kind() == ConnectorKind.SINK)
                .map(this::pipelineOf)
                .toList();
    }

    private Pipeline pipelineOf(ConnectorSpec sink) {
        return Pipeline.among(all, sink.name(), Optional.of(connect));
    }

    /** Waits until every connector runs, or has been paused or stopped by someone. Throws if one fails. */
    void awaitRunning() {
        for (ConnectorSpec connector : steps.keySet()) {
            ConnectClient.await(
                    PATIENCE,
                    () -> connect.healthyState(connector.name()).isRunningOrSuspended(),
                    connector + " has not started in two minutes.");
        }
    }

    private void put(ConnectorSpec connector) {
        if (!connector.initialOffsets().isEmpty()
                && connect.connector(connector.name()).isEmpty()) {
            connect.createStopped(connector);
            return;
        }
        // Without the bookmark, the dead letters that a repair has settled would count again.
        Map<String, String> settings = new LinkedHashMap<>(connector.settings());
        connect.connector(connector.name())
                .map(present -> present.settings().get(ConnectorDefaults.SETTLED_LETTERS))
                .ifPresent(bookmark -> settings.putIfAbsent(ConnectorDefaults.SETTLED_LETTERS, bookmark));
        // Connect still shows an old failure for a while after a restart, and it would look like a new one.
        if (connect.state(connector.name()).error().isPresent()) {
            connect.delete(connector.name());
        }
        connect.put(connector.with(settings));
    }

    /** Sets the initial offsets, unless Connect has offsets under this name, even from an earlier connector. */
    private void position(ConnectorSpec connector, boolean isNew) {
        String name = connector.name();
        if (isNew || (connect.state(name).isStopped() && connect.offsets(name).isEmpty())) {
            connect.stop(name);
            if (connect.offsets(name).isEmpty()) {
                connect.alterOffsets(name, connector.initialOffsets());
            }
            connect.resume(name);
            Waiting.upTo(PATIENCE, () -> !connect.state(name).isSuspended());
        }
    }

    private DeploymentStep plan(ConnectorSpec wanted, @Nullable ConnectorSpec present) {
        if (present == null) {
            return new DeploymentStep(wanted.name(), Action.CREATE, List.of());
        }
        List<String> changed = changes(present.settings(), wanted.settings());
        if (!changed.isEmpty()) {
            return new DeploymentStep(wanted.name(), Action.UPDATE, changed);
        }
        boolean failed = connect.state(wanted.name()).error().isPresent();
        return new DeploymentStep(wanted.name(), failed ? Action.RESTART : Action.KEEP, List.of());
    }

    private static List<String> changes(Map<String, String> present, Map<String, String> wanted) {
        return Stream.concat(
                        wanted.keySet().stream(), present.keySet().stream().filter(name -> !REQUESTS.contains(name)))
                .filter(name -> !Objects.equals(present.get(name), wanted.get(name)))
                .distinct()
                .sorted()
                .toList();
    }
}
