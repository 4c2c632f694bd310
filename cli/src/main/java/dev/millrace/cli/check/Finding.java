package dev.millrace.cli.check;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.millrace.cli.pipeline.ConnectorSpec;
import java.util.Locale;

/**
 * Something that would go wrong, or that is worth knowing beforehand.
 *
 * @param message the cause and the remedy
 */
public record Finding(Severity severity, String connector, String setting, String message) {
    public enum Severity {
        /** The connector would be refused, or would stop. */
        ERROR,
        /** The connector would run, but slowly or not as meant. */
        WARNING,
        /** Nothing is wrong. */
        NOTE;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Finding error(ConnectorSpec connector, String setting, String message) {
        return new Finding(Severity.ERROR, connector.name(), setting, message);
    }

    static Finding warning(ConnectorSpec connector, String setting, String message) {
        return new Finding(Severity.WARNING, connector.name(), setting, message);
    }

    static Finding note(ConnectorSpec connector, String setting, String message) {
        return new Finding(Severity.NOTE, connector.name(), setting, message);
    }

    String withoutSeverity() {
        return connector + ": " + (setting.isEmpty() ? "" : setting + ": ") + message;
    }

    @Override
    public String toString() {
        return severity + ": " + withoutSeverity();
    }
}
