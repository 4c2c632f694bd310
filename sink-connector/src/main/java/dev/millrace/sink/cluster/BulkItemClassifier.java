package dev.millrace.sink.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.RetryRules;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Sorts the items of a bulk reply into done, version conflict and rejected document. For any other failure, {@link
 * RetryRules} decides between retry and stop.
 */
final class BulkItemClassifier {
    /** These errors come with status 400, although no document is at fault. */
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

    /** Returns one outcome for each action. A bulk that was refused as too large must have only one. */
    static List<WriteOutcome> ofReply(List<BulkAction> actions, SearchReply reply) {
        JsonNode items = reply.body().path("items");
        if (reply.status() == 413) {
            DocumentAddress address = actions.get(0).address();
            String reason = "The document with id " + address.id() + " is too large for a request to index "
                    + address.index() + " (HTTP 413). Raise http.max_content_length, or a proxy's limit.";
            return List.of(new WriteOutcome(Verdict.REJECT, reason));
        } else if (!reply.ok() || !items.isArray() || items.size() != actions.size()) {
            String what = reply.ok()
                    ? "The reply is not that of a bulk request"
                    : "A bulk request was answered with " + reply;
            // A bulk that fails as a whole is never the fault of one index.
            WriteOutcome outcome = ofError(what, reply.status(), reply.error());
            throw new RequestFailedException(outcome.verdict(), outcome.reason());
        }
        JsonNode[] matched = BulkItems.match(actions, items);
        return IntStream.range(0, matched.length)
                .mapToObj(i -> ofItem(actions.get(i), matched[i]))
                .toList();
    }

    static WriteOutcome ofItem(BulkAction action, JsonNode item) {
        int status = item.path("status").asInt();
        JsonNode error = item.path("error");
        if (error.isMissingNode() && status / 100 == 2) {
            return WriteOutcome.DONE;
        }
        String reason = error.path("reason").asText();
        if (status == 409 && !action.version().isNone()) {
            Matcher held = HELD_VERSION.matcher(reason);
            return WriteOutcome.conflict(held.lookingAt() ? Long.parseLong(held.group(1)) : 0);
        } else if (status == 404 && action.isDelete()) {
            return WriteOutcome.DONE; // The document is gone, perhaps with its index.
        }
        String where = "Index " + action.address().index() + " answered " + status + " "
                + error.path("type").asText() + " for id " + action.address().id();
        if (MISCONFIGURED.matcher(reason).lookingAt()) {
            return WriteOutcome.ofOneIndex(Verdict.STOP, where + ": " + reason + ".");
        }
        // An ingest processor that refuses a document may do so with any status.
        boolean processor = status != 429
                && (error.at("/header/processor_type").isValueNode()
                        || error.path("type").asText().endsWith("_processor_exception"));
        if (processor || ((status == 400 || status == 413) && !RetryRules.isBlockedIndex(error))) {
            return new WriteOutcome(Verdict.REJECT, where + faultyField(error) + ".");
        }
        return ofError(where, status, error);
    }

    static WriteOutcome ofFailure(SearchException failure) {
        String reason = failure.explain("Grant the privileges that docs/sink.md lists.");
        Verdict verdict = failure.isRetriable() ? Verdict.RETRY : Verdict.STOP;
        return new WriteOutcome(verdict, reason, failure.affectsOneIndex(), 0);
    }

    /** Adds the server's reason only where that cannot quote a document. */
    private static WriteOutcome ofError(String what, int status, JsonNode error) {
        boolean isSafe = (status == 401 || status == 403 || status == 408 || RetryRules.isBlockedIndex(error))
                && error.has("reason");
        return ofFailure(
                new SearchException(what + (isSafe ? ": " + error.path("reason").asText() : "") + ".", status, error));
    }

    private static String faultyField(JsonNode error) {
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
