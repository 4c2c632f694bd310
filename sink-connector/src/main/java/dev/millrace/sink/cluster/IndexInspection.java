package dev.millrace.sink.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkCounters;
import dev.millrace.sink.flow.SinkDocument;
import dev.millrace.sink.flow.StoredDocument;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.mapping.OriginField;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** The sink's view of a cluster, for a program that checks its work. */
public final class IndexInspection {
    private final ElasticsearchStore cluster;
    private final DocumentFinder lookups;
    private final AliasResolver aliases;

    public IndexInspection(SearchClient client) {
        SinkRequests requests = new SinkRequests(client);
        cluster = new ElasticsearchStore(client, new SinkCounters());
        lookups = new DocumentFinder(requests);
        aliases = new AliasResolver(requests, new IndexPreparer(requests, new SinkCounters()), lookups);
    }

    /** The JSON that a write sends, less its origin. */
    public static byte[] content(RowWrite write) {
        SinkDocument document = Objects.requireNonNull(write.document());
        if (document.join() == null) {
            return document.shape().names().apply(document.json());
        }
        BulkBody bulk =
                new BulkBody(List.of(new BulkAction(Objects.requireNonNull(write.address()), write.version(), write)));
        String lines = new String(bulk.bytes(), 0, bulk.size(), UTF_8);
        int origin = lines.lastIndexOf(",\"" + OriginField.NAME + "\":");
        return (lines.substring(lines.indexOf('\n') + 1, origin) + '}').getBytes(UTF_8);
    }

    /** The indices behind a name, first the one whose copy of a document counts. */
    public List<String> members(String name) {
        return aliases.members(name);
    }

    /** False if there is no such index. */
    public boolean refresh(String indices) {
        return lookups.refresh(indices);
    }

    /** Deletes these very versions, and says of how many no later one was found. */
    public int remove(List<StoredDocument> copies) {
        List<WriteOutcome> outcomes =
                cluster.apply(copies.stream().map(StoredDocument::removal).toList(), () -> true);
        RequestFailedException.throwUnlessSettled(outcomes);
        return Collections.frequency(outcomes, WriteOutcome.DONE);
    }
}
