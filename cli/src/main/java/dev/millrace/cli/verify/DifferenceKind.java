package dev.millrace.cli.verify;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How the index differs from the tables. */
public enum DifferenceKind {
    /** A row has no document. */
    MISSING,
    /** A row's document has other values. */
    STALE,
    /** A document that the pipeline wrote has no row. */
    STRAY,
    /** A document that the pipeline did not write has no row. */
    FOREIGN,
    /** The pipeline can make no document of a row. */
    REJECTED;

    /** Whether this kind of difference is found from a row, rather than from a document. */
    boolean hasRow() {
        return this != STRAY && this != FOREIGN;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
