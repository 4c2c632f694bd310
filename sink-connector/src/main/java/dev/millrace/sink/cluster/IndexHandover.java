package dev.millrace.sink.cluster;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import dev.millrace.sink.mapping.OriginField;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a table may have the index of one whose name differs only in letter case. After a rename, a sweep
 * removes the documents of the old name. If both tables exist, the documents stay, and the second table is refused.
 */
final class IndexHandover {
    /** An owner that has only just claimed the index needs some time to write its first documents. */
    private static final long EMPTY_FOR_NANOS = Duration.ofSeconds(5).toNanos();
    /** The old name's sweep comes through another topic, so waiting this long for it is no fault. */
    private static final long PATIENCE_NANOS = Duration.ofSeconds(20).toNanos();

    private final SinkRequests requests;
    private final String index;
    private final String owner;
    private final long begunAt = System.nanoTime();
    private @Nullable Long emptySince;

    IndexHandover(SinkRequests requests, String index, String owner) {
        this.requests = requests;
        this.index = index;
        this.owner = owner;
    }

    /** Whether the owner has documents, and all of them are later than this seq. */
    boolean ownerCameAfter(long seq) {
        Object earlier = Map.of("range", Map.of(OriginField.path(OriginField.SEQ), Map.of("lte", seq)));
        return hasDocuments(List.of(ofOwner())) && !hasDocuments(List.of(ofOwner(), earlier));
    }

    /** Throws a setback until the owner's documents are gone. */
    void requireVacated(String successor) {
        long now = System.nanoTime();
        if (hasDocuments(List.of(ofOwner()))) {
            emptySince = null;
        } else if (emptySince == null) {
            emptySince = now;
        } else if (now - emptySince > EMPTY_FOR_NANOS) {
            return;
        }
        if (emptySince != null || now - begunAt < PATIENCE_NANOS) {
            throw new RequestFailedException(new WriteOutcome(
                            Verdict.RETRY,
                            "Index " + index + " may be passing from " + owner + " to " + successor + ".")
                    .ofOneIndex(true));
        }
        throw IndexPreparer.unfit(
                index,
                OriginField.describeClash(owner, successor)
                        + " If the table was renamed, its rows follow once the old name's documents are deleted.");
    }

    private Object ofOwner() {
        return Map.of("term", Map.of(OriginField.path(OriginField.TABLE), owner));
    }

    private boolean hasDocuments(List<Object> conditions) {
        new DocumentFinder(requests).refresh(index);
        SearchReply reply = requests.send(
                "POST",
                path(index, "_search"),
                Map.of("allow_partial_search_results", "false"),
                Map.of("query", Map.of("bool", Map.of("filter", conditions)), "size", 0, "terminate_after", 1));
        JsonNode hits = SinkRequests.expect(reply, "hits", "search " + index).path("hits");
        return hits.at("/total/value").asLong(1) > 0;
    }
}
