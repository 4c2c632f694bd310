package dev.millrace.source.emit;

/** A table or an index is no longer the one that its follower was made for. */
public final class RedefinedException extends RuntimeException {
    private static final long serialVersionUID = 1;
}
