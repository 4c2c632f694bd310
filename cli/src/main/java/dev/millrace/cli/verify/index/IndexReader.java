package dev.millrace.cli.verify.index;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.SearchRetrier;
import dev.millrace.elasticsearch.CheckedScroll;
import dev.millrace.elasticsearch.RawSearchReply;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.cluster.IndexInspection;
import dev.millrace.sink.flow.DocumentAddress;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.StoredDocument;
import dev.millrace.sink.mapping.OriginField;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** The search cluster, as far as a verification needs it. For any number of threads. */
public final class IndexReader implements AutoCloseable {
    private static final int MAX_REPLY_BYTES = 12 << 20;

    /** Elasticsearch takes no larger request, by default. */
    private static final int MAX_DOCUMENT_BYTES = 101 << 20;

    private final SearchClient client;
    private final IndexInspection sink;
    private final SearchRetrier outages;

    public IndexReader(SearchConnection connection, SearchRetrier outages) {
        this.outages = outages;
        client = new SearchClient(connection);
        sink = new IndexInspection(client);
    }

    /** Makes all writes so far visible to searches. False if there is no such index. */
    public boolean refresh(String indices) {
        return outages.outlast(() -> sink.refresh(indices));
    }

    /** Deletes these very versions, and spares whatever has replaced them. */
    public int remove(List<StoredDocument> copies) {
        return outages.outlast(() -> sink.remove(copies));
    }

    /** Hands over each document that exists, with its place in the list. Behind an alias it is the copy that counts. */
    public void get(List<DocumentAddress> addresses, boolean onlyOrigin, ObjIntConsumer<IndexedDocument> found) {
        Map<String, List<String>> members = new HashMap<>();
        List<DocumentAddress> places = new ArrayList<>();
        List<Integer> owners = new ArrayList<>();
        for (int i = 0; i < addresses.size(); i++) {
            DocumentAddress address = addresses.get(i);
            for (String member :
                    members.computeIfAbsent(address.index(), name -> outages.outlast(() -> sink.members(name)))) {
                places.add(new DocumentAddress(member, address.id(), address.routing()));
                owners.add(i);
            }
        }
        Map<String, String> parameters = onlyOrigin ? Map.of("_source_includes", OriginField.NAME) : Map.of();
        int lastFound = -1;
        int count = places.size();
        for (int done = 0; done < places.size(); ) {
            List<DocumentAddress> asked = places.subList(done, Math.min(places.size(), done + count));
            Object body =
                    Map.of("docs", asked.stream().map(IndexReader::reference).toList());
            Optional<DocumentPage> reply = fetch("/_mget", parameters, body, asked.size());
            if (reply.isEmpty()) {
                count = Math.max(1, asked.size() / 4);
                continue;
            } else if (reply.get().all().size() != asked.size()) {
                throw new CommandException("The reply to a multi-get lacks some of the documents.");
            }
            for (IndexedDocument hit : reply.get().all()) {
                int owner = owners.get(done++);
                if (hit != null && owner != lastFound) {
                    lastFound = owner;
                    found.accept(hit, owner);
                }
            }
        }
    }

    /** A missing node if there is no such index. */
    public JsonNode search(String indices, Object body) {
        return ask("POST", path(indices, "_search"), Map.of("allow_partial_search_results", "false"), body);
    }

    public boolean hadOutageWithin(Duration time) {
        return outages.anyWithin(time);
    }

    @Override
    public void close() {
        client.close();
    }

    /** A missing node if there is no such index. */
    JsonNode ask(String method, String path, Map<String, String> parameters, @Nullable Object body) {
        return outages.outlast(() -> {
            SearchReply reply = sendOnce(method, path, parameters, body);
            if (reply.meansNoIndex()) {
                return MissingNode.getInstance();
            } else if (!reply.ok() || reply.body().isMissingNode()) {
                throw refusal(path, reply);
            }
            return reply.body();
        });
    }

    /** Empty if so many documents are too much for one reply. */
    Optional<DocumentPage> fetch(String path, Map<String, String> parameters, Object body, int documents) {
        return outages.outlast(
                () -> fetchOnce(path, parameters, body, documents).map(IndexReader::page));
    }

    /** The same for a scroll's first page. */
    Optional<RawSearchReply> fetchFirst(String path, Map<String, String> parameters, Object body, int documents) {
        return outages.outlast(() -> fetchOnce(path, parameters, body, documents));
    }

    /** The same for a scroll's later page, which is not given twice. */
    Optional<RawSearchReply> fetchNext(String path, Object body, int documents) {
        try {
            return fetchOnce(path, Map.of(), body, documents);
        } catch (RequestFailedException e) {
            throw brokenScroll(e);
        }
    }

    DocumentScroll.BrokenException brokenScroll(Exception cause) {
        outages.note();
        return new DocumentScroll.BrokenException(CommandException.describe(cause));
    }

    SearchClient client() {
        return client;
    }

    private static DocumentPage page(RawSearchReply reply) {
        try {
            return DocumentPage.of(reply);
        } catch (IOException e) {
            throw silence(e);
        }
    }

    SearchReply sendOnce(String method, String path, Map<String, String> parameters, @Nullable Object body) {
        try {
            return client.send(method, path, parameters, body);
        } catch (IOException e) {
            throw silence(e);
        }
    }

    private Optional<RawSearchReply> fetchOnce(
            String path, Map<String, String> parameters, Object body, int documents) {
        try {
            Optional<RawSearchReply> reply =
                    client.fetch(path, parameters, body, documents == 1 ? MAX_DOCUMENT_BYTES : MAX_REPLY_BYTES);
            if (reply.isEmpty() && documents == 1) {
                throw new CommandException("A document is over 100 MB, which is too large to verify.");
            } else if (reply.isEmpty() || reply.get().ok()) {
                return reply;
            }
            SearchReply refused = reply.get().parsed();
            if (refused.meansNoIndex()) {
                return Optional.of(CheckedScroll.emptyPage());
            }
            throw refusal(path, refused);
        } catch (IOException e) {
            throw silence(e);
        }
    }

    private static Map<String, String> reference(DocumentAddress address) {
        return address.routing() == null
                ? Map.of("_index", address.index(), "_id", address.id())
                : Map.of("_index", address.index(), "_id", address.id(), "routing", address.routing());
    }

    private static RuntimeException refusal(String path, SearchReply reply) {
        return SearchRetrier.refusal(
                reply,
                "The search cluster answered " + reply + " to " + path + "."
                        + (reply.status() == 403 ? " Grant the privileges that docs/verifying.md lists." : ""));
    }

    private static RequestFailedException silence(IOException cause) {
        return SearchRetrier.passing(
                "The search cluster gives no usable answer (" + CommandException.describe(cause) + ").");
    }
}
