package dev.millrace.sink.flow;

/** A record that will never be written, and why. */
public record Rejection(Receipt receipt, String reason) {
    public String message() {
        return "The record at " + receipt + " cannot be written. " + reason;
    }
}
