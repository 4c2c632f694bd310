package dev.millrace.source.mysql.column;

/** A stored ENUM or SET names a label that the catalog does not show faithfully. A SELECT of the row will. */
public final class UnknownLabelException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    UnknownLabelException() {
        super("a label is not among those of its column");
    }
}
