package dev.millrace.source.emit;

import org.apache.kafka.connect.errors.ConnectException;

/** A failure that waiting can cure. */
public final class UnavailableException extends ConnectException {
    private static final long serialVersionUID = 1;

    public UnavailableException(String message) {
        super(message);
    }

    public UnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
