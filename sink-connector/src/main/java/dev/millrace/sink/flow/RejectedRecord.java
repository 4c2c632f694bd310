package dev.millrace.sink.flow;

import org.jspecify.annotations.Nullable;

/**
 * A record that cannot be written, and why.
 *
 * @param rowHash names the row's document, or is null where the record could not even be read that far
 * @param seq the version that the row was to be written with
 */
public record RejectedRecord(
        RecordRef recordRef, String reason, @Nullable Integer rowHash, long seq) {
    public RejectedRecord(RecordRef recordRef, String reason) {
        this(recordRef, reason, null, 0);
    }

    RejectedRecord(RowWrite write, String reason) {
        this(write.recordRef(), reason, write.rowHash(), write.version().number());
    }

    public String message() {
        return "The record at " + recordRef + " cannot be written. " + reason;
    }
}
