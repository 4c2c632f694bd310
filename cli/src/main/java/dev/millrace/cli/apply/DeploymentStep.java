package dev.millrace.cli.apply;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;

/**
 * What a deployment does to one connector.
 *
 * @param settings the names of the settings that change, without their values, which may be secrets
 */
public record DeploymentStep(String connector, Action action, List<String> settings) {
    public enum Action {
        CREATE,
        UPDATE,
        /** The connector has failed, and gets another try. */
        RESTART,
        REMOVE,
        KEEP;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Override
    public String toString() {
        return connector + ": " + action + (settings.isEmpty() ? "" : " " + String.join(", ", settings));
    }
}
