package dev.millrace.cli.check;

import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectOptions;
import dev.millrace.cli.pipeline.ConnectorDefaults;
import dev.millrace.cli.pipeline.ConnectorFiles;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.preview.WorkerOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Lists what would go wrong with these connectors, each with its remedy.")
public final class CheckCommand extends Subcommand {
    @Mixin
    private ConnectOptions worker = new ConnectOptions();

    @Mixin
    private WorkerOptions plugins = new WorkerOptions();

    @Parameters(
            paramLabel = "FILE|SINK",
            description =
                    "Connector files or folders, by default connectors. With --connect, the worker validates them; or name a sink there.")
    private List<Path> arguments = new ArrayList<>();

    @Override
    public Integer call() {
        Optional<ConnectClient> connect = worker.open();
        List<ConnectorSpec> connectors = connectors(connect);
        List<Finding> findings = new PipelineChecker(connectors, plugins.setup(), connect).run();
        List<String> names = connectors.stream().map(ConnectorSpec::name).toList();
        boolean isSound = findings.stream().allMatch(finding -> finding.severity() == Finding.Severity.NOTE);
        output.layOut(Map.of("checked", names, "findings", findings), text -> {
            // The notes come first, so that they do not push what must be mended off the screen.
            findings.stream()
                    .sorted(Comparator.comparing(Finding::severity).reversed())
                    .forEach(finding -> text.advice(finding.severity() + ": ", finding.withoutSeverity()));
            if (isSound) {
                text.paragraph("Found nothing wrong with " + String.join(", ", names) + ".");
            }
        });
        return isSound ? ExitStatus.GOOD : ExitStatus.FINDING;
    }

    private List<ConnectorSpec> connectors(Optional<ConnectClient> connect) {
        if (connect.isEmpty()) {
            return ConnectorFiles.read(ConnectorFiles.orUsualFolder(arguments));
        } else if (arguments.size() > 1 || arguments.stream().anyMatch(Files::exists)) {
            return ConnectorDefaults.fill(ConnectorFiles.readAsWritten(arguments), connect.get());
        }
        Pipeline pipeline = Pipeline.among(
                connect.get().connectors(),
                arguments.isEmpty() ? "" : arguments.get(0).toString(),
                connect);
        return Stream.concat(pipeline.sources().stream(), Stream.of(pipeline.sink()))
                .toList();
    }
}
