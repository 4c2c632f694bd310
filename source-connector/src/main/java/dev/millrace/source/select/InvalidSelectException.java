package dev.millrace.source.select;

/** A document's statement cannot be followed. The message gives the cause, the remedy and, if it can, the place. */
public final class InvalidSelectException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public InvalidSelectException(String message) {
        super(message);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
