package dev.millrace.elasticsearch.source;

import org.apache.kafka.connect.errors.ConnectException;

/** A failure that waiting cannot cure. Validation reports it on its setting, and it stops a task. */
final class RefusedException extends ConnectException {
    private static final long serialVersionUID = 1;

    private final String setting;

    RefusedException(String setting, String message) {
        super(message);
        this.setting = setting;
    }

    String setting() {
        return setting;
    }
}
