package dev.millrace.sink.api;

import dev.millrace.elasticsearch.MultiGet;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.cluster.ElasticsearchStore;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.SharedDocument;
import dev.millrace.sink.flow.SinkMetrics;
import dev.millrace.sink.flow.StoredDocument;
import dev.millrace.sink.flow.WriteFence;
import dev.millrace.sink.flow.WriteOutcome;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads and deletes documents as the sink does. Its methods throw a {@link SearchException} when they fail. */
public final class IndexInspection {
    private final ElasticsearchStore store;

    /** A document, and the version at which it was seen. In a shared document, they are the table's part and its seq. */
    public record Seen(DocumentAddress address, long version, String table) {}

    /**
     * Returns a shared document as one table alone would have written it, or null if the table has no row in it.
     *
     * @param more the names of further fields to keep
     */
    public static byte @Nullable [] partOf(byte[] shared, String table, Collection<String> more) {
        return new SharedDocument(shared, 0, Set.of()).sourceOf(table, more);
    }

    public IndexInspection(SearchClient client) {
        store = new ElasticsearchStore(client, new SinkMetrics());
    }

    /** See {@link ElasticsearchStore#multiGet}. */
    public MultiGet multiGet(List<DocumentAddress> addresses, @Nullable String field) {
        return store.multiGet(addresses, field);
    }

    /** Deletes each document unless it has changed since it was seen, and returns how many had not changed. */
    public int remove(List<Seen> documents) {
        try {
            Map<DocumentAddress, StoredDocument> found =
                    store.get(documents.stream().map(Seen::address).toList());
            List<BulkAction> deletes = documents.stream()
                    .map(seen -> {
                        StoredDocument now = found.get(seen.address);
                        boolean isPart = now != null && !now.parts().isEmpty();
                        return new StoredDocument(
                                        seen.address, seen.version, seen.version, seen.table, null, List.of(), isPart)
                                .removal();
                    })
                    .toList();
            List<WriteOutcome> outcomes = store.apply(deletes, WriteFence.UNFENCED);
            RequestFailedException.throwUnlessSettled(outcomes);
            return Collections.frequency(outcomes, WriteOutcome.DONE);
        } catch (RequestFailedException e) {
            throw translate(e);
        }
    }

    static SearchException translate(RequestFailedException failure) {
        return new SearchException(
                failure.outcome().reason(), failure.outcome().verdict() == WriteOutcome.Verdict.RETRY);
    }
}
