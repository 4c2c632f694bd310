package dev.millrace.cli.apply;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.JsonFile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** The forms in which {@code apply --print} gives complete connectors. One that has initial offsets is created stopped. */
enum PrintFormat {
    /** Bodies for {@code POST /connectors}. */
    JSON {
        @Override
        Map<String, Object> resource(ConnectorSpec connector, String cluster) {
            Map<String, Object> body = new LinkedHashMap<>();
            body.put("name", connector.name());
            body.put("config", settingsLess(connector, "name"));
            if (!connector.initialOffsets().isEmpty()) {
                body.put("initial_state", "STOPPED");
            }
            return body;
        }

        @Override
        String text(Map<String, Object> resource) {
            return JsonFile.format(resource);
        }
    },

    /** Strimzi's {@code KafkaConnector} resources. */
    STRIMZI {
        @Override
        Map<String, Object> resource(ConnectorSpec connector, String cluster) {
            if (!connector.name().matches("[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?")) {
                throw new CommandException("Kubernetes refuses the name " + connector
                        + ". Name the connector with small letters, digits and hyphens.");
            }
            Map<String, Object> spec = new LinkedHashMap<>();
            spec.put("class", connector.text(ConnectorSpec.CLASS));
            spec.put("tasksMax", tasks(connector));
            if (!connector.initialOffsets().isEmpty()) {
                spec.put("state", "stopped");
            }
            spec.put("config", settingsLess(connector, "name", ConnectorSpec.CLASS, TASKS));
            Map<String, Object> metadata = new LinkedHashMap<>();
            metadata.put("name", connector.name());
            metadata.put("labels", Map.of("strimzi.io/cluster", cluster));
            Map<String, Object> resource = new LinkedHashMap<>();
            resource.put("apiVersion", "kafka.strimzi.io/v1");
            resource.put("kind", "KafkaConnector");
            resource.put("metadata", metadata);
            resource.put("spec", spec);
            return resource;
        }

        @Override
        String text(Map<String, Object> resource) {
            DumperOptions options = new DumperOptions();
            options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
            options.setExplicitStart(true);
            options.setSplitLines(false);
            // Kubernetes takes a bare y or n for a boolean, and SnakeYAML would not quote those.
            return new Yaml(options).dump(resource).replaceAll("(?m)^( {4}[\\w.]+: )([yYnN])$", "$1'$2'");
        }
    };

    private static final String TASKS = "tasks.max";

    /** {@code cluster} names the {@code KafkaConnect} resource. */
    abstract Map<String, Object> resource(ConnectorSpec connector, String cluster);

    abstract String text(Map<String, Object> resource);

    private static int tasks(ConnectorSpec connector) {
        try {
            return connector.text(TASKS).isEmpty() ? 1 : Integer.parseInt(connector.text(TASKS));
        } catch (NumberFormatException e) {
            throw new CommandException(connector + ": " + TASKS + " is not a whole number. Correct it.", e);
        }
    }

    private static Map<String, String> settingsLess(ConnectorSpec connector, String... names) {
        Map<String, String> settings = new LinkedHashMap<>(connector.settings());
        List.of(names).forEach(settings::remove);
        return settings;
    }
}
