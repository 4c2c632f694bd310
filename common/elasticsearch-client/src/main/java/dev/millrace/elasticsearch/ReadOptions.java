package dev.millrace.elasticsearch;

import java.time.Duration;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Adds to each read what some servers need to give a whole and current answer. Asking a server for its version takes a
 * cluster privilege, so an option is simply sent, and left out once the server has refused it. It is thread-safe.
 */
final class ReadOptions {
    /** After this time an option is tried again, since the cluster may have been upgraded. */
    private static final long REFUSAL_HOLDS_NANOS = Duration.ofMinutes(5).toNanos();

    private static final String SOURCE = "_source";

    private final Map<Option, Long> refusedAt = new ConcurrentHashMap<>();

    enum Option {
        /**
         * Under OpenSearch's segment replication, a refresh brings only the primary up to date. OpenSearch sends a
         * multi-get there by itself.
         */
        PRIMARY("(?i)preference for|parameter.*\\[preference]"),
        /** From 9.2 on, Elasticsearch leaves vectors out of a document unless it is asked for them. */
        VECTORS("exclude_vectors");

        private final Pattern refusal;

        Option(String refusal) {
            this.refusal = Pattern.compile(refusal);
        }
    }

    /** A request's parameters and body, with the options that were added to them. */
    record Request(Map<String, String> parameters, @Nullable Object body, Set<Option> added) {}

    /** {@code wantsDocuments} is false for a request whose documents, if it gets any, need not be whole. */
    Request addTo(String path, Map<String, String> given, @Nullable Object body, boolean wantsDocuments) {
        Map<String, String> parameters = new HashMap<>(given);
        Set<Option> added = EnumSet.noneOf(Option.class);
        boolean isSearch = path.endsWith("/_search");
        if ((isSearch || path.endsWith("/_count")) && isTaken(Option.PRIMARY)) {
            parameters.merge("preference", "_primary", (shards, primary) -> shards + '|' + primary);
            added.add(Option.PRIMARY);
        }
        if (wantsDocuments && isTaken(Option.VECTORS)) {
            if (path.endsWith("/_mget") && !given.containsKey("_source_includes")) {
                parameters.put("_source_exclude_vectors", "false");
                added.add(Option.VECTORS);
            } else if (isSearch && body instanceof Map<?, ?> search && asksForWholeFields(search)) {
                added.add(Option.VECTORS);
                return new Request(parameters, withVectors(search), added);
            }
        }
        return new Request(parameters, body, added);
    }

    /** Returns whether the reply refuses an added option, in which case the caller makes the request anew. */
    boolean dropRefused(Request request, SearchReply reply) {
        for (Option option : request.added) {
            if (reply.status() == 400
                    && option.refusal.matcher(reply.error().toString()).find()) {
                refusedAt.put(option, System.nanoTime());
                return true;
            }
        }
        return false;
    }

    private boolean isTaken(Option option) {
        Long refused = refusedAt.get(option);
        return refused == null || System.nanoTime() - refused > REFUSAL_HOLDS_NANOS;
    }

    private static boolean asksForWholeFields(Map<?, ?> search) {
        Object source = search.get(SOURCE);
        // A search that names its stored fields gets no source unless it asks for one.
        return source == null ? !search.containsKey("stored_fields") : source instanceof Map || source.equals(true);
    }

    /** The option goes in the body, because as a parameter it would replace the body's includes and excludes. */
    private static Object withVectors(Map<?, ?> search) {
        Map<Object, Object> source = new HashMap<>(search.get(SOURCE) instanceof Map<?, ?> filter ? filter : Map.of());
        source.put("exclude_vectors", false);
        Map<Object, Object> body = new HashMap<>(search);
        body.put(SOURCE, source);
        return body;
    }
}
