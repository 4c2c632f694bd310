package dev.millrace.cli.check;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.core.NearestName;
import dev.millrace.sink.api.SinkContract;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.connect.connector.Connector;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.runtime.ConnectorConfig;
import org.apache.kafka.connect.runtime.SinkConnectorConfig;
import org.apache.kafka.connect.runtime.SourceConnectorConfig;
import org.apache.kafka.connect.runtime.isolation.LoaderSwap;
import org.apache.kafka.connect.sink.SinkConnector;

/** Has a connector and Connect validate its settings: on a worker if there is one, and otherwise here. */
@SuppressWarnings("try") // A LoaderSwap works by being open.
record ConnectorValidator(Optional<ConnectClient> worker, WorkerSetup setup) {
    /** The groups of settings whose members are not declared, or are checked by whatever reads them. */
    private static final Pattern OPEN_GROUPS =
            Pattern.compile("((key|value|header)\\.converter|topic\\.creation|documents"
                    + "|config\\.providers|millrace|(producer|consumer|admin)\\.override\\.(sasl|ssl))\\..*");

    private static final int MAX_EDITS = 3;
    private static final Map<String, ConfigDef> CLIENTS = Map.of(
            "producer.override.", ProducerConfig.configDef(),
            "consumer.override.", ConsumerConfig.configDef(),
            "admin.override.", AdminClientConfig.configDef());

    List<Finding> check(ConnectorSpec connector) {
        List<Finding> findings = new ArrayList<>();
        Set<String> known = new HashSet<>();
        // A worker validates nothing if it cannot parse a client override, so those are checked here first.
        Map<String, String> rest = new HashMap<>(connector.settings());
        CLIENTS.forEach((prefix, client) -> {
            Map<String, String> given = Utils.entriesWithPrefix(connector.settings(), prefix);
            given.values().removeIf(value -> value.contains("${"));
            for (ConfigValue value : client.validate(given)) {
                List<String> messages = value.errorMessages();
                if (given.containsKey(value.name()) && !messages.isEmpty()) {
                    findings.add(Finding.error(connector, prefix + value.name(), messages.get(0)));
                    rest.remove(prefix + value.name());
                }
            }
        });
        try {
            BiConsumer<String, List<String>> note = (setting, messages) -> {
                known.add(setting);
                findings.addAll(errors(connector, setting, messages));
            };
            if (worker.isPresent()) {
                worker.get().validate(new ConnectorSpec(connector.name(), rest)).forEach(note);
            } else {
                validateHere(connector).forEach(setting -> note.accept(setting.name(), setting.errorMessages()));
            }
        } catch (CommandException | KafkaException e) {
            return List.of(Finding.error(connector, "", CommandException.describe(e)));
        }
        // Other people's connectors may read settings that they do not declare.
        if (connector.kind() != ConnectorKind.OTHER) {
            CLIENTS.forEach((prefix, client) -> client.names().forEach(name -> known.add(prefix + name)));
            known.addAll(SinkContract.targetSettingNames(connector.settings()));
            findings.addAll(unknownSettings(connector, known));
        }
        return findings;
    }

    /** Kafka takes a value that it cannot parse for null, and then complains of that too. */
    private static List<Finding> errors(ConnectorSpec connector, String setting, List<String> messages) {
        return messages.stream()
                .filter(message -> message.equals(messages.get(0)) || !message.startsWith("Invalid value null "))
                .map(message -> Finding.error(connector, setting, message))
                .toList();
    }

    private Collection<ConfigValue> validateHere(ConnectorSpec spec) {
        Map<String, String> settings = spec.resolved();
        Connector connector = instantiate(spec.text(ConnectorSpec.CLASS));
        try (LoaderSwap unused =
                setup.plugins().withClassLoader(connector.getClass().getClassLoader())) {
            var values = new ArrayList<>(connector.validate(settings).configValues());
            values.addAll(validateAsConnectDoes(connector instanceof SinkConnector, settings));
            return values;
        }
    }

    private Connector instantiate(String type) {
        try {
            return setup.plugins().newConnector(type);
        } catch (ConnectException e) {
            throw new CommandException(
                    "There is no connector class " + type + ". Check its spelling, or give --plugin-path.", e);
        }
    }

    private Collection<ConfigValue> validateAsConnectDoes(boolean isSink, Map<String, String> settings) {
        try (LoaderSwap unused = setup.plugins().withClassLoader(setup.plugins().delegatingLoader())) {
            ConfigDef base = isSink ? SinkConnectorConfig.configDef() : SourceConnectorConfig.configDef();
            Map<String, ConfigValue> values = ConnectorConfig.enrich(setup.plugins(), base, settings, false)
                    .validateAll(settings);
            if (isSink) {
                SinkConnectorConfig.validate(settings, values);
            }
            return values.values();
        }
    }

    /** Finds the settings that nothing reads, which Connect accepts without a word. */
    private static List<Finding> unknownSettings(ConnectorSpec connector, Set<String> known) {
        return connector.settings().keySet().stream()
                .filter(name ->
                        !known.contains(name) && !OPEN_GROUPS.matcher(name).matches())
                .map(name -> Finding.warning(connector, name, "Nothing reads this setting. " + remedy(name, known)))
                .toList();
    }

    private static String remedy(String name, Set<String> known) {
        String[] parts = name.split("\\.", 3);
        boolean unlisted = parts.length == 3
                && parts[0].matches("transforms|predicates")
                && !known.contains(parts[0] + "." + parts[1] + ".type");
        if (unlisted) {
            return "List " + parts[1] + " in " + parts[0] + ", or remove it.";
        }
        String meant = name.toLowerCase(Locale.ROOT)
                .replace('_', '.')
                .replaceFirst("^(producer|consumer|admin)\\.(?!over)", "$1.override.");
        return nearest(meant, known).map(near -> "Did you mean " + near + "?").orElse("Remove it.");
    }

    private static Optional<String> nearest(String name, Set<String> known) {
        return NearestName.among(name, new TreeSet<>(known), Function.identity())
                .filter(near -> NearestName.edits(name, near) <= Math.min(MAX_EDITS, name.length() / 2));
    }
}
