package dev.millrace.cli.preview;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A mixin with what a command must be told of a worker, since its REST API does not say. */
public final class WorkerOptions {
    @Option(
            names = "--plugin-path",
            paramLabel = "FOLDER",
            split = ",",
            description = "Holds other people's plugins, as the worker's plugin.path does.")
    private List<Path> pluginPath = new ArrayList<>();

    @Option(
            names = "--worker-config",
            paramLabel = "FILE",
            description = "The worker's properties, for its default converters and its plugin.path.")
    private @Nullable Path properties;

    public WorkerSetup setup() {
        return new WorkerSetup(properties, pluginPath);
    }
}
