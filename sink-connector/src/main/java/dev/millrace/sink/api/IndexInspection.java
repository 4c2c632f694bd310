package dev.millrace.sink.api;

import dev.millrace.elasticsearch.MultiGet;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.cluster.ElasticsearchStore;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.SinkMetrics;
import dev.millrace.sink.flow.StoredDocument;
import dev.millrace.sink.flow.WriteFence;
import dev.millrace.sink.flow.WriteOutcome;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and deletes documents as the sink does. Its methods throw a {@link SearchException} when they fail. */
public final class IndexInspection {
    private final ElasticsearchStore store;

    /** A document, and the version at which it was seen. */
    public record Seen(DocumentAddress address, long version) {}

    public IndexInspection(SearchClient client) {
        store = new ElasticsearchStore(client, new SinkMetrics());
    }

    /** See {@link ElasticsearchStore#multiGet}. */
    public MultiGet multiGet(List<DocumentAddress> addresses, @Nullable String field) {
        return store.multiGet(addresses, field);
    }

    /** Deletes each document unless it has changed since it was seen, and returns how many had not changed. */
    public int remove(List<Seen> documents) {
        List<BulkAction> deletes = documents.stream()
                .map(seen -> new StoredDocument(seen.address, seen.version, 0, null, null).removal())
                .toList();
        try {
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
