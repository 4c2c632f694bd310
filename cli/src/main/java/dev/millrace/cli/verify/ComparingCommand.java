package dev.millrace.cli.verify;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.Subcommand;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectOptions;
import dev.millrace.cli.pipeline.ConnectorFiles;
import dev.millrace.cli.pipeline.Pipeline;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that verify and repair share, which find a pipeline on a worker or in connector files. */
abstract class ComparingCommand extends Subcommand {
    @Mixin
    VerifyOptions options = new VerifyOptions();

    @Mixin
    private ConnectOptions worker = new ConnectOptions();

    @Option(names = "--sink", paramLabel = "NAME", description = "The sink, where the files define several.")
    private String sink = "";

    @Parameters(
            paramLabel = "SINK|FILE",
            description = "With --connect, the sink's name. Otherwise connector files, or folders of them.")
    private List<String> arguments = new ArrayList<>();

    @Option(
            names = "--limit",
            paramLabel = "N",
            description = "List at most N differences, or all for 0. Default: 1000.")
    private long limit = 1000;

    long limit() {
        return limit > 0 ? limit : Long.MAX_VALUE;
    }

    Pipeline openPipeline() {
        Optional<ConnectClient> connect = worker.open();
        if (connect.isEmpty()) {
            if (arguments.isEmpty()) {
                throw new CommandException("Name a pipeline: --connect URL SINK, or its connector files.");
            }
            return Pipeline.among(
                    ConnectorFiles.read(arguments.stream().map(Path::of).toList()), sink.strip(), connect);
        } else if (arguments.size() > 1) {
            throw new CommandException("With --connect, give one sink's name and no files.");
        }
        return Pipeline.find(connect.get(), (arguments.isEmpty() ? sink : arguments.get(0)).strip());
    }
}
