package dev.millrace.cli.preview;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectOptions;
import dev.millrace.cli.pipeline.ConnectorFiles;
import dev.millrace.cli.pipeline.Pipeline;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A mixin that finds a pipeline: on a worker, in connector files, or under the user's own run. */
public final class PipelineOptions {
    @Mixin
    private ConnectOptions worker = new ConnectOptions();

    @Option(names = "--sink", paramLabel = "NAME", description = "The sink, where the files define several.")
    private String sink = "";

    @Parameters(
            paramLabel = "SINK|FILE",
            description = "A deployed sink's name, or connector files, or folders of them.")
    private List<String> arguments = new ArrayList<>();

    public Pipeline find() {
        return find(namesFiles());
    }

    /** Finds a pipeline for a command that tries out edits, so that the usual folder comes before the user's run. */
    public Pipeline findAsEdited() {
        return find(namesFiles() || (arguments.isEmpty() && Files.isDirectory(Path.of(ConnectorFiles.FOLDER))));
    }

    private Pipeline find(boolean prefersFiles) {
        Optional<ConnectClient> connect = worker.open();
        if (connect.isEmpty() && !prefersFiles) {
            connect = worker.openOrOwnRun();
        }
        if (connect.isEmpty()) {
            List<Path> files = arguments.stream().map(Path::of).toList();
            if (files.isEmpty() && !Files.isDirectory(Path.of(ConnectorFiles.FOLDER))) {
                throw new CommandException(
                        "No millrace run of yours was found. Name a pipeline: --connect URL SINK, or its connector files.");
            }
            return Pipeline.among(ConnectorFiles.read(ConnectorFiles.orUsualFolder(files)), sink.strip(), connect);
        } else if (arguments.size() > 1) {
            throw new CommandException("With --connect, give one sink's name and no files.");
        }
        return Pipeline.find(connect.get(), (arguments.isEmpty() ? sink : arguments.get(0)).strip());
    }

    /** Finds a pipeline for a command that files are of no use to. */
    public Pipeline findDeployed() {
        Pipeline pipeline = find();
        if (pipeline.connect().isEmpty()) {
            throw new CommandException(
                    "This command asks the running connectors. Start millrace run, or give --connect URL SINK in place of files.");
        }
        return pipeline;
    }

    private boolean namesFiles() {
        return arguments.stream().anyMatch(one -> Files.exists(Path.of(one)) || one.matches("(?is).*(/.*|\\.json)"));
    }
}
