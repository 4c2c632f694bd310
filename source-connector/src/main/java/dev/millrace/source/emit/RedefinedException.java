package dev.millrace.source.emit;

/** A table or an index has changed since it was described, so it must be described again. */
public final class RedefinedException extends RuntimeException {}
