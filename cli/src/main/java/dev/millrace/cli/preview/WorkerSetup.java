package dev.millrace.cli.preview;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectorSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.runtime.WorkerConfig;
import org.apache.kafka.connect.runtime.isolation.Plugins;
import org.jspecify.annotations.Nullable;

/** The default converters and the plugins that connectors take from their worker, which its REST API does not tell. */
public final class WorkerSetup {
    /** The plugins that come with the command. Others may read files or run scripts that their settings name. */
    private static final Pattern BUILT_IN =
            Pattern.compile("(dev\\.millrace\\.(core|transforms)|org\\.apache\\.kafka\\.connect)\\..*");

    private final Map<String, String> settings;
    private final List<String> pluginPath = new ArrayList<>();
    private @Nullable Plugins plugins;

    /** {@code properties} is the worker's own file. */
    public WorkerSetup(@Nullable Path properties, List<Path> pluginPath) {
        try {
            settings = properties == null ? Map.of() : Utils.propsToStringMap(Utils.loadProps(properties.toString()));
        } catch (IOException e) {
            throw new CommandException("Cannot read " + properties + ": " + CommandException.describe(e), e);
        }
        for (Path folder : pluginPath) {
            if (!Files.isDirectory(folder)) {
                throw new CommandException(
                        folder + " is not a folder. Give --plugin-path as the worker's plugin.path is.");
            }
            this.pluginPath.add(folder.toString());
        }
        if (pluginPath.isEmpty() && settings.containsKey(WorkerConfig.PLUGIN_PATH_CONFIG)) {
            this.pluginPath.add(settings.get(WorkerConfig.PLUGIN_PATH_CONFIG));
        }
    }

    public Map<String, String> settings() {
        return settings;
    }

    /**
     * Creates a plugin.
     *
     * @param name the name of a class, or one of the short names that Connect accepts
     * @param namedBy the connector whose settings name the plugin, or null if the worker's file does
     */
    <T> T create(String name, Class<T> kind, @Nullable ConnectorSpec namedBy) {
        try {
            Class<? extends T> type = load(name).asSubclass(kind);
            if (namedBy != null && !BUILT_IN.matcher(type.getName()).matches()) {
                namedBy.requireTrust("its plugin " + name + " would run on this machine");
            }
            return Utils.newInstance(type);
        } catch (ClassNotFoundException | LinkageError e) {
            throw new CommandException(
                    "Cannot load " + name + ", which the pipeline uses. Give the folder that holds its plugin with"
                            + " --plugin-path.",
                    e);
        } catch (ClassCastException e) {
            throw new CommandException(
                    name + " is not a " + kind.getSimpleName() + ". Correct the connector's settings.", e);
        }
    }

    /** Scanning for plugins takes seconds, and most pipelines use only what this command holds. */
    private Class<?> load(String name) throws ClassNotFoundException {
        try {
            return Class.forName(name, false, WorkerSetup.class.getClassLoader());
        } catch (ClassNotFoundException notBuiltIn) {
            return plugins().pluginClass(name);
        }
    }

    public Plugins plugins() {
        if (plugins == null) {
            plugins = new Plugins(
                    pluginPath.isEmpty()
                            ? Map.of(WorkerConfig.PLUGIN_DISCOVERY_CONFIG, "service_load")
                            : Map.of(WorkerConfig.PLUGIN_PATH_CONFIG, String.join(",", pluginPath)));
        }
        return plugins;
    }
}
