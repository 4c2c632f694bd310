package dev.millrace.source.mysql.column;

/** The catalog does not show a stored ENUM or SET label faithfully, so the row must be selected instead. */
public final class UnknownLabelException extends IllegalArgumentException {
    UnknownLabelException() {
        super("a label is not among those of its column");
    }
}
