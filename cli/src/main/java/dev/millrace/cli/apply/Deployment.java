package dev.millrace.cli.apply;

import static java.util.stream.Collectors.toMap;

import dev.millrace.cli.apply.DeploymentStep.Action;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.CommandOutput;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings a cluster's connectors in line with their files. A connector that is right already is not touched. */
public final class Deployment {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    /** A repair leaves these settings behind. They have done their work, so a file need not have them. */
    private static final Set<String> REQUESTS = Set.of("reread.tables", "reread.keys", "reread.id");

    private final ConnectClient connect;
    private final CommandOutput output;
    private final Map<ConnectorSpec, DeploymentStep> steps = new LinkedHashMap<>();

    /** Plans the steps and has the worker validate each connector that would change. It changes nothing yet. */
    public Deployment(ConnectClient connect, List<ConnectorSpec> wanted, CommandOutput output) {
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
    }

    public List<DeploymentStep> steps() {
        return List.copyOf(steps.values());
    }

    public void carryOut() {
        steps.forEach((connector, step) -> {
            if (step.action() != Action.KEEP) {
                put(connector);
            }
            if (!connector.initialOffsets().isEmpty()) {
                position(connector, step.action() == Action.CREATE);
            }
            if (connector.kind() == ConnectorKind.SINK
                    && step.settings().stream().anyMatch(Deployment::movesDocuments)) {
                output.note(connector + " does not move the documents that it has written. Run millrace verify.");
            }
        });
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
        // Connect still shows an old failure for a while after a restart, and it would look like a new one.
        if (connect.state(connector.name()).error().isPresent()) {
            connect.delete(connector.name());
        }
        connect.put(connector);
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

    private static boolean movesDocuments(String setting) {
        return setting.matches("(targets\\..*\\.)?(index|id|routing)");
    }
}
