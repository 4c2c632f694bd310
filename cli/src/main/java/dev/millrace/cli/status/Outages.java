package dev.millrace.cli.status;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorSpec;
import java.util.List;
import org.apache.commons.lang3.Strings;

/** Tells a server that is down from one that only this machine cannot use, by having the worker try it too. */
record Outages(ConnectClient connect) {
    /** Notes why MySQL or the search cluster could not be asked: as a problem, or as a check that was left out. */
    void note(ConnectorSpec connector, String failure, ConnectorStatus status) {
        String server = connector.kind().isSource() ? "MySQL" : "the search cluster";
        List<String> errors;
        try {
            errors = connect.validate(connector).entrySet().stream()
                    .filter(setting -> setting.getKey().matches("(database|connection|elastic)\\..*"))
                    .flatMap(setting -> setting.getValue().stream())
                    .distinct()
                    .toList();
            // Connect withholds the message about a setting that has a placeholder, since it might quote the secret.
            if (wasTried(connector) && errors.stream().anyMatch(error -> error.contains("config provider"))) {
                errors = List.of(Strings.CS.appendIfMissing(failure, "."));
            }
        } catch (CommandException noSecondOpinion) {
            errors = wasTried(connector) ? List.of(failure) : List.of();
        }
        if (errors.isEmpty()) {
            status.unchecked.add("All that needs " + server + ", which this machine cannot ask. " + failure);
        } else {
            status.problems.add("It cannot use " + server + ". " + String.join(" ", errors)
                    + " It goes on by itself once that is mended.");
        }
    }

    /** Notes the settings of a source that the worker no longer accepts, as when a document's table or its grant has gone. */
    void noteRefusals(ConnectorSpec source, ConnectorStatus status) {
        try {
            connect.validate(source)
                    .forEach((setting, errors) -> errors.forEach(error -> status.problems.add(
                            "The worker would not accept " + setting + " of " + source + " now. " + error)));
        } catch (CommandException e) {
            status.noteFailure("The settings of " + source, e);
        }
    }

    /** Without its secrets, the command has not even tried to connect. */
    private static boolean wasTried(ConnectorSpec connector) {
        try {
            connector.resolved();
            return true;
        } catch (CommandException lacksSecret) {
            return false;
        }
    }
}
