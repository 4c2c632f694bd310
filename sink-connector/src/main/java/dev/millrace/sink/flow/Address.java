package dev.millrace.sink.flow;

import org.jspecify.annotations.Nullable;

/** Where a document lives. */
public record Address(String index, String id, @Nullable String routing) {}
