package dev.millrace.sink.cluster;

import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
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
    private static final long WAIT_FOR_SWEEP_NANOS = Duration.ofSeconds(20).toNanos();

    private final SearchClient client;
    private final String index;
    private final String owner;
    private final Object ofOwner;
    private final long begunAt = System.nanoTime();
    private @Nullable Long emptySince;

    IndexHandover(SearchClient client, String index, String owner) {
        this.client = client;
        this.index = index;
        this.owner = owner;
        ofOwner = DocumentFinder.ofTable(owner);
    }

    /** Whether the owner has documents, and all of them are later than this seq. */
    boolean ownerCameAfter(long seq) {
        Object earlier = DocumentFinder.range(OriginField.SEQ, Map.of("lte", seq));
        return hasDocuments(List.of(ofOwner)) && !hasDocuments(List.of(ofOwner, earlier));
    }

    /** Throws until the owner's documents are gone. */
    void requireVacated(String successor) {
        long now = System.nanoTime();
        if (hasDocuments(List.of(ofOwner))) {
            emptySince = null;
        } else if (emptySince == null) {
            emptySince = now;
        } else if (now - emptySince > EMPTY_FOR_NANOS) {
            return;
        }
        if (emptySince != null || now - begunAt < WAIT_FOR_SWEEP_NANOS) {
            String reason = "Index " + index + " may be passing from " + owner + " to " + successor + ".";
            throw new RequestFailedException(WriteOutcome.ofOneIndex(Verdict.RETRY, reason));
        }
        throw IndexPreparer.unwritable(
                index,
                OriginField.describeClash(owner, successor)
                        + " If the table was renamed, its rows follow once the old name's documents are deleted. If "
                        + successor + " is the old name, leave its topic out of the sink's topics.");
    }

    private boolean hasDocuments(List<Object> conditions) {
        Object query = DocumentFinder.bool("filter", conditions);
        return client.refresh(index) && client.count(index, Map.of("terminate_after", "1"), query) > 0;
    }
}
