package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A mixin that finds a pipeline, by {@code --connect URL SINK} or in connector files. */
public final class PipelineOptions {
    @Mixin
    private ConnectOptions worker = new ConnectOptions();

    @Option(names = "--sink", paramLabel = "NAME", description = "The sink, where the files define several.")
    private String sink = "";

    @Parameters(
            paramLabel = "SINK|FILE",
            description = "With --connect, the sink's name. Otherwise connector files, or folders of them.")
    private List<String> arguments = new ArrayList<>();

    public Pipeline open() {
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
