package dev.millrace.elasticsearch.source;

import org.apache.kafka.connect.errors.ConnectException;

/** A failure that waiting cannot cure. Validation reports it on its setting, and it stops a task. */
final class SearchRefusedException extends ConnectException {
    private static final long serialVersionUID = 1;

    private final String setting;
    private final boolean denied;

    SearchRefusedException(String setting, String message) {
        this(setting, message, false);
    }

    /** {@code denied} says that the user lacks a privilege on an index. */
    SearchRefusedException(String setting, String message, boolean denied) {
        super(message);
        this.setting = setting;
        this.denied = denied;
    }

    boolean isDenied() {
        return denied;
    }

    String setting() {
        return setting;
    }
}
