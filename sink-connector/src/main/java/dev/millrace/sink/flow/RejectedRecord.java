package dev.millrace.sink.flow;

import org.jspecify.annotations.Nullable;

/**
 * A record that cannot be written, and why.
 *
 * @param rowHash names the row's document, or is null where the record could not even be read that far
 */
public record RejectedRecord(
        RecordRef recordRef, String reason, @Nullable Integer rowHash) {
    public String message() {
        return "The record at " + recordRef + " cannot be written. " + reason;
    }
}
