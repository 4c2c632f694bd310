package dev.millrace.elasticsearch;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.Set;

/**
 * Decides which failures of Elasticsearch are worth a retry, for the sink, the source and the command alike. A new retry
 * rule goes here. The client never retries: each caller waits and repeats in its own way. The sink sorts a
 * single document's 400 or 413 before it asks here, so a rule for those belongs in its {@code BulkItemClassifier}.
 */
public final class RetryRules {
    private static final Set<String> BLOCKED_INDEX = Set.of("index_closed_exception", "cluster_block_exception");
    private static final Set<String> MISSING_SHARD =
            Set.of("unavailable_shards_exception", "no_shard_available_action_exception");

    private RetryRules() {}

    /**
     * Whether a request, or an item of a bulk, may succeed later. Callers ask about a 2xx status only if its body is not
     * the expected one. A 404 may mean that an index or a proxy's route has just gone.
     */
    public static boolean isRetriable(int status, JsonNode error) {
        return status < 300
                || status == 404
                || status == 408
                || status == 409
                || status == 429
                || status >= 500
                || isBlockedIndex(error);
    }

    /** A request without an answer is retried, unless the server's certificate is not trusted. */
    static boolean isRetriable(IOException failure) {
        return !SearchTls.isDistrust(failure);
    }

    /** Whether other indices are unaffected. Overload and wrong credentials affect all of them. */
    public static boolean affectsOneIndex(int status, JsonNode error) {
        return status == 400
                || status == 403
                || isBlockedIndex(error)
                || MISSING_SHARD.contains(error.path("type").asText());
    }

    /** A closed or read-only index answers 400 or 403, so only the error's type tells it from a lasting failure. */
    public static boolean isBlockedIndex(JsonNode error) {
        return BLOCKED_INDEX.contains(error.path("type").asText());
    }

    /** A multi-get gives no status for one document's error, so the status is taken from the error's type. */
    static int statusOfMultiGetError(JsonNode error) {
        return switch (error.path("type").asText()) {
            case "security_exception" -> 403;
            case "illegal_argument_exception" -> 400;
            default -> 503;
        };
    }
}
