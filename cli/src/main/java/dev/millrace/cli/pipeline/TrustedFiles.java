package dev.millrace.cli.pipeline;

import dev.millrace.aws.AwsSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Decides which deployed connectors may use this machine's secrets: those that equal a file of the operator's.
 *
 * <p>All the settings are compared, and not only the host. Whoever can edit a connector could also turn off its check of
 * the server's certificate, or move a secret into a topic's name or a document's id.
 */
record TrustedFiles(List<ConnectorSpec> files) {
    /** Settings that only a worker acts on. The commands neither log in with them nor pass them to a plugin. */
    private static final Pattern WORKERS_OWN =
            Pattern.compile("tasks\\.max|(errors|topic\\.creation|(producer|consumer|admin)\\.override)\\..*");
    /** Settings that a repair or a reindex adds to a deployed connector. */
    private static final Pattern COMMANDS_OWN =
            Pattern.compile("name|reread\\..*|" + Pattern.quote(ConnectorDefaults.SETTLED_LETTERS));
    /** A client key is a secret too, and Kafka's settings classes run any config provider that they are given. */
    private static final Pattern READS_THIS_MACHINE =
            Pattern.compile("(?s)(.*\\.)?(config\\.providers|keystore(\\.location)?)");

    static boolean isWorkersOwn(String setting) {
        return WORKERS_OWN.matcher(setting).matches();
    }

    /** Whether acting on this setting would use a secret of this machine. */
    static boolean usesLocalSecret(String setting, Map<String, String> settings) {
        String value = settings.getOrDefault(setting, "");
        boolean readsThisMachine =
                READS_THIS_MACHINE.matcher(setting).matches() || AwsSettings.usesOwnIdentity(setting, settings);
        return SecretPlaceholders.occurIn(value) || (!value.isBlank() && readsThisMachine);
    }

    /** Says why the connector is not trusted, with the remedy. Returns nothing if it is trusted. */
    Optional<String> distrustOf(ConnectorSpec deployed) {
        Optional<ConnectorSpec> file =
                files.stream().filter(one -> one.name().equals(deployed.name())).findFirst();
        if (file.isEmpty()) {
            return Optional.of("Give your own file of " + deployed.name() + " with --trust.");
        }
        List<String> differing = Stream.of(deployed, file.get())
                .flatMap(one -> one.settings().keySet().stream())
                .distinct()
                .filter(setting -> !agree(setting, deployed, file.get()))
                .sorted()
                .toList();
        return differing.isEmpty()
                ? Optional.empty()
                : Optional.of("It differs from your file in " + differing
                        + ". Apply the file, or bring it up to date if those changes are right.");
    }

    private static boolean agree(String setting, ConnectorSpec deployed, ConnectorSpec file) {
        String value = deployed.settings().get(setting);
        boolean mayDiffer =
                isWorkersOwn(setting) || COMMANDS_OWN.matcher(setting).matches();
        String written = file.settings().get(setting);
        boolean isFilledIn = written == null
                && Objects.equals(value, ConnectorDefaults.of(file).get(setting));
        boolean isDeclined = "".equals(written)
                && value == null
                && ConnectorDefaults.of(file).containsKey(setting);
        return Objects.equals(value, written)
                || isFilledIn
                || isDeclined
                || (mayDiffer && (value == null || !value.contains("${")));
    }
}
