package dev.millrace.chaos;

/** The product broke a promise, as opposed to a server or the campaign itself giving up. */
final class Finding extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Finding(String message) {
        super(message);
    }
}
