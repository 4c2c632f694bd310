package dev.millrace.source.emit;

import org.apache.kafka.connect.errors.ConnectException;

/** A failure that waiting can cure. */
public final class UnavailableException extends ConnectException {
    public UnavailableException(String message) {
        super(message);
    }

    public UnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
