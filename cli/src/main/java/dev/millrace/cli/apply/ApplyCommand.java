package dev.millrace.cli.apply;

import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.pipeline.ConnectOptions;
import dev.millrace.cli.pipeline.ConnectorDefaults;
import dev.millrace.cli.pipeline.ConnectorFiles;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.WorkerOptions;
import dev.millrace.cli.reindex.PassPlan;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "apply", description = "Creates or updates connectors on a Connect cluster, from their files.")
public final class ApplyCommand extends Subcommand {
    /** After an update, Connect shows the old task's state for a moment, and nothing tells it from the new task's. */
    private static final Duration HANDOVER = Duration.ofSeconds(2);

    @Mixin
    private ConnectOptions worker = new ConnectOptions();

    @Option(names = "--dry-run", description = "Validate, and show what would change.")
    private boolean dryRun;

    @Mixin
    private WorkerOptions plugins = new WorkerOptions();

    @Option(names = "--print", description = "Deploy nothing, and print each connector with all its settings.")
    private boolean print;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "Print them as json, the default, or as strimzi resources.")
    private @Nullable PrintFormat format;

    @Option(
            names = "--cluster",
            paramLabel = "NAME",
            description = "For strimzi, the KafkaConnect resource. Default: millrace.")
    private String cluster = "millrace";

    @Parameters(paramLabel = "FILE", description = "Connector files, or folders of them. Default: connectors.")
    private List<Path> files = new ArrayList<>();

    @Override
    public Integer call() {
        List<ConnectorSpec> written = ConnectorFiles.readAsWritten(ConnectorFiles.orUsualFolder(files));
        if (print || format != null) {
            print(ConnectorDefaults.fill(written), format == null ? PrintFormat.JSON : format);
            return ExitStatus.GOOD;
        }
        Deployment deployment = new Deployment(worker.require(), written, plugins.setup(), output);
        List<DeploymentStep> steps = deployment.steps();
        if (!dryRun) {
            deployment.carryOut();
            if (steps.stream().anyMatch(step -> step.action() == DeploymentStep.Action.UPDATE)) {
                Waiting.pause(HANDOVER);
            }
            deployment.awaitRunning();
        }
        deployment.noteLeftovers();
        PassPlan passes = deployment.passes();
        output.result(
                Map.of("applied", !dryRun, "steps", steps, "passes", passes.passes()),
                out -> steps.forEach(out::println));
        return passes.obstacles().isEmpty() ? ExitStatus.GOOD : ExitStatus.FINDING;
    }

    private void print(List<ConnectorSpec> connectors, PrintFormat as) {
        List<Map<String, Object>> resources = connectors.stream()
                .map(one -> as.resource(one, cluster.strip()))
                .toList();
        resources.forEach(resource -> output.result(resource, out -> out.print(as.text(resource))));
        connectors.stream()
                .filter(one -> !one.initialOffsets().isEmpty())
                .forEach(one -> output.note(
                        one + " is created stopped. Send its initial_offsets as the offsets of PATCH /connectors/" + one
                                + "/offsets, and then resume it."));
    }
}
