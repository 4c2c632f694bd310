package dev.millrace.sink.api.model;

import org.jspecify.annotations.Nullable;

/** Where a document lives. */
public record DocumentAddress(
        String index, String id, @Nullable String routing) {}
