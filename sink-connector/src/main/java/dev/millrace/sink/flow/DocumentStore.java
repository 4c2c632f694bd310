package dev.millrace.sink.flow;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The cluster, as the flow needs it. Every method blocks, and may throw a {@link RequestFailedException}. */
public interface DocumentStore {
    /**
     * One outcome for each action. Actions on one document take effect in the order given. {@code isOwned} is asked at
     * the last moment before each bulk, since the requests before it may take any time.
     */
    List<WriteOutcome> apply(List<BulkAction> actions, BooleanSupplier isOwned);

    /** What is at these addresses now, refreshed or not. Empty ones are left out. */
    Map<DocumentAddress, StoredDocument> get(Collection<DocumentAddress> addresses);

    /** Makes all acknowledged writes visible to {@link #find}. */
    void refresh(String indices);

    /** The copies of these rows as of the last refresh. */
    List<StoredDocument> find(Destination destination, Collection<String> rows);

    /** How many of the destination's documents lie in any of the spans, as of the last refresh. */
    long count(Destination destination, List<IndexSweep.Span> spans);

    /** Hands over, a page at a time, all acknowledged documents that the purge covers. */
    void scan(IndexSweep purge, Consumer<List<StoredDocument>> pages);
}
