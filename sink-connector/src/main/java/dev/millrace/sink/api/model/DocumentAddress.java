package dev.millrace.sink.api.model;

import org.jspecify.annotations.Nullable;

/** Where a document lives. */
public record DocumentAddress(
        String index, String id, @Nullable String routing) {
    /** Writes it for people, as in {@code orders/7 (routing 3)}. */
    public String describe() {
        return index + "/" + id + (routing == null ? "" : " (routing " + routing + ")");
    }
}
