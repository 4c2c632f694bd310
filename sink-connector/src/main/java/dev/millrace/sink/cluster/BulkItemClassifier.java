package dev.millrace.sink.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.ConnectionCheck;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.elasticsearch.SearchTls;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sorts every answer into done, retry, dead letter or stop. */
final class BulkItemClassifier {
    /** These answer 400, though no document is at fault. */
    private static final Pattern MISCONFIGURED =
            Pattern.compile("pipeline with id \\[.*] does not exist|no write index is defined|only write ops with");
    /** The parts of a rejection that name a field. The rest may quote its value. */
    private static final Pattern FIELD = Pattern.compile("(?<=failed to parse )field \\[[^]]*] of type \\[\\w+]"
            + "|object mapping for \\[[^]]*]"
            + "|dynamic introduction of \\[[^]]*]"
            + "|mapper \\[[^]]*] cannot be changed from type \\[\\w+]"
            + "|(?i:field) \\[[^]]*] is a metadata field"
            + "|immense term in field=\"[^\"]*\""
            + "|Limit of [a-z ]+ \\[\\d+]");

    private static final Pattern HELD_VERSION = Pattern.compile("(?s).*current version \\[(\\d{1,19})]");

    private BulkItemClassifier() {}

    static WriteOutcome ofItem(BulkAction action, JsonNode item) {
        int status = item.path("status").asInt();
        JsonNode error = item.path("error");
        if (error.isMissingNode() && status / 100 == 2) {
            return WriteOutcome.DONE;
        } else if (status == 409 && action.version().rule() != ExternalVersion.Rule.ANY) {
            Matcher held = HELD_VERSION.matcher(error.path("reason").asText());
            return WriteOutcome.conflict(held.lookingAt() ? Long.parseLong(held.group(1)) : 0);
        } else if (status == 404 && action.document() == null) {
            return WriteOutcome.DONE; // The document is gone, perhaps with its index.
        }
        String where = "Index " + action.address().index() + " answered " + status + " "
                + error.path("type").asText() + " for id " + action.address().id();
        if (MISCONFIGURED.matcher(error.path("reason").asText()).lookingAt()) {
            return new WriteOutcome(
                            Verdict.STOP, where + ": " + error.path("reason").asText() + ".")
                    .ofOneIndex(true);
        }
        // An ingest processor that refuses a document may do so with any status.
        boolean processor = status != 429
                && (error.at("/header/processor_type").isValueNode()
                        || error.path("type").asText().endsWith("_processor_exception"));
        if (processor || ((status == 400 || status == 413) && !SearchReply.isPaused(error))) {
            return new WriteOutcome(Verdict.REJECT, where + culprit(error) + ".");
        }
        return outcome(status, error, where + explanation(status, error));
    }

    static WriteOutcome ofTooLarge(BulkAction action) {
        return new WriteOutcome(
                Verdict.REJECT,
                "The document with id " + action.address().id() + " is too large for a request to index "
                        + action.address().index() + " (HTTP 413). Raise http.max_content_length, or a proxy's limit.");
    }

    /** A request that holds no documents, so that the server's reason can be shown. */
    static RequestFailedException ofRequest(String doing, SearchReply reply) {
        String reason = reply.error().path("reason").asText();
        return new RequestFailedException(outcome(
                reply.status(),
                reply.error(),
                "The cluster answered " + reply + " when asked to " + doing + (reason.isEmpty() ? "" : ": " + reason)
                        + remedy(reply.status(), reply.error())));
    }

    static RequestFailedException ofBulk(SearchReply reply) {
        return new RequestFailedException(
                verdict(reply.status(), reply.error()),
                (reply.ok() ? "The reply is not that of a bulk request" : "A bulk request was answered with " + reply)
                        + explanation(reply.status(), reply.error()));
    }

    static RequestFailedException ofLookup(JsonNode error) {
        int status = SearchReply.statusOfLookup(error.path("type").asText());
        return new RequestFailedException(outcome(
                status,
                error,
                "A document could not be read: " + error.path("reason").asText() + remedy(status, error)));
    }

    static RequestFailedException ofSilence(IOException failure) {
        return SearchTls.isDistrust(failure)
                ? new RequestFailedException(Verdict.STOP, ConnectionCheck.distrust(failure))
                : new RequestFailedException(Verdict.RETRY, "The cluster does not answer (" + failure + ").");
    }

    /** For a request or an item that concerns one index. Overload and wrong credentials concern all of them. */
    private static WriteOutcome outcome(int status, JsonNode error, String reason) {
        boolean isOfOneIndex = status == 400
                || status == 403
                || SearchReply.isPaused(error)
                || error.path("type")
                        .asText()
                        .matches("unavailable_shards_exception|no_shard_available_action_exception");
        return new WriteOutcome(verdict(status, error), reason).ofOneIndex(isOfOneIndex);
    }

    private static Verdict verdict(int status, JsonNode error) {
        return SearchReply.mayPass(status, error) ? Verdict.RETRY : Verdict.STOP;
    }

    private static String explanation(int status, JsonNode error) {
        boolean safe = (status == 403 || SearchReply.isPaused(error)) && error.has("reason");
        return (safe ? ": " + error.path("reason").asText() : "") + remedy(status, error);
    }

    private static String remedy(int status, JsonNode error) {
        if (status == 401) {
            return ". Give the connector valid credentials.";
        }
        return status == 403 && !SearchReply.isPaused(error) ? ". Grant the privileges that docs/sink.md lists." : ".";
    }

    private static String culprit(JsonNode error) {
        for (JsonNode cause = error; cause.isObject(); cause = cause.path("caused_by")) {
            Matcher field = FIELD.matcher(cause.path("reason").asText());
            if (field.find()) {
                return ": " + field.group();
            }
        }
        JsonNode processor = error.at("/header/processor_type");
        return processor.isValueNode() ? ": processor [" + processor.asText() + "]" : "";
    }
}
