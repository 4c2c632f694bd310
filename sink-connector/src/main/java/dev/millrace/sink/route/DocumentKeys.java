package dev.millrace.sink.route;

import dev.millrace.core.Envelope;
import org.jspecify.annotations.Nullable;

/** The keys of documents that were read from an index, which keep their id and their routing. */
final class DocumentKeys {
    private static final String ID = "_id";
    private static final String ROUTING = "_routing";

    private DocumentKeys() {}

    /** Null for any other key. */
    static @Nullable String id(@Nullable Object key) {
        return TemplateValues.holds(key, ROUTING) && Envelope.field(key, ID) instanceof String id ? id : null;
    }

    static @Nullable String routing(@Nullable Object key) {
        return id(key) != null && Envelope.field(key, ROUTING) instanceof String routing ? routing : null;
    }
}
