package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What the writers need of Elasticsearch. Every method blocks, and may throw a {@link RequestFailedException}. */
public interface DocumentStore {
    /** Returns one outcome for each action. Actions on one document take effect in the order given. */
    List<WriteOutcome> apply(List<BulkAction> actions, WriteFence.Permit permit);

    /** Returns the documents at these addresses, refreshed or not. Addresses without one are left out. */
    Map<DocumentAddress, StoredDocument> get(Collection<DocumentAddress> addresses);

    /** Makes all acknowledged writes visible to {@link #find}. */
    void refresh(String indices);

    /** Returns the documents of these rows, as of the last refresh. */
    List<StoredDocument> find(Destination destination, Collection<String> rows);

    /** Whether the write's index needs even unchanged documents again, as it does for a rebuild. */
    boolean needsEveryWrite(RowWrite write);

    /** For the documents with the ids of these writes, the seq by {@link RowWrite#hash}, as of the last refresh. */
    Map<Long, Long> seqsByHash(String index, List<RowWrite> writes);

    /** How many of the destination's documents lie in any of the spans, as of the last refresh. */
    long count(Destination destination, List<IndexSweep.Span> spans);

    /** Refreshes, and then hands over the documents that the sweep covers and no pass has skipped, a page at a time. */
    void scan(IndexSweep sweep, Consumer<List<StoredDocument>> pages);

    /** For each topic whose index is not what its definition says, why, and what to do. This method does not block. */
    default Map<String, String> notices() {
        return Map.of();
    }
}
