package dev.millrace.cli.apply;

import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.pipeline.ConnectOptions;
import dev.millrace.cli.pipeline.ConnectorFiles;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.reindex.PassPlan;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

    @Option(
            names = "--plugin-path",
            paramLabel = "FOLDER",
            description = "Holds other people's transforms and converters.")
    private List<Path> pluginPath = new ArrayList<>();

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Connector files, or folders of them.")
    private List<Path> files = new ArrayList<>();

    @Override
    public Integer call() {
        List<ConnectorSpec> wanted = ConnectorFiles.read(files);
        Deployment deployment = new Deployment(worker.require(), wanted, new WorkerSetup(null, pluginPath), output);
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
}
