package dev.millrace.sink.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.CheckedScroll;
import dev.millrace.elasticsearch.GcDeletes;
import dev.millrace.elasticsearch.RawSearchReply;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.WriteOutcome.Verdict;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The client, with its failures turned into setbacks. */
record SinkRequests(SearchClient client) {
    private static final String LEAN_REPLY = "error,items.*.status,items.*.error,items.*._id,items.*._index";
    private static final int MAX_PAGE_BYTES = 100 << 20;

    SearchReply send(String method, String path, Map<String, String> parameters, @Nullable Object body) {
        try {
            return client.send(method, path, parameters, body);
        } catch (IOException e) {
            throw BulkItemClassifier.ofSilence(e);
        }
    }

    SearchReply bulk(BulkBody bulk, BulkDeadline deadline) {
        Map<String, String> parameters = Map.of(
                "filter_path", LEAN_REPLY, "timeout", deadline.shardWait().toMillis() + "ms");
        try {
            return client.bulk(parameters, bulk.bytes(), bulk.size(), deadline.nanos());
        } catch (SearchClient.DeadlineExceededException e) {
            throw new RequestFailedException(
                    Verdict.RETRY,
                    "A bulk had no answer within the time that " + GcDeletes.SETTING + " allows. If the cluster is"
                            + " only slow, raise that setting of the index, or lower batch.size.");
        } catch (IOException e) {
            throw BulkItemClassifier.ofSilence(e);
        }
    }

    /** Hands over every page of a search that has hits. A missing index has none. */
    void scroll(String indices, Object search, Consumer<SearchHits> pages) {
        try (CheckedScroll scroll = new CheckedScroll(client, indices, Map.of(), search, "5m")) {
            while (!scroll.isDone()) {
                SearchHits page =
                        scroll.read(scroll.fetch((path, parameters, body) -> page(indices, path, parameters, body)));
                if (!page.all().isEmpty()) {
                    pages.accept(page);
                }
            }
        } catch (IOException e) {
            throw new RequestFailedException(Verdict.RETRY, String.valueOf(e.getMessage()));
        }
    }

    private RawSearchReply page(String indices, String path, Map<String, String> parameters, Object body) {
        try {
            RawSearchReply page = client.fetch(path, parameters, body, MAX_PAGE_BYTES)
                    .orElseThrow(() -> new IOException("The reply is over " + MAX_PAGE_BYTES + " bytes."));
            if (page.ok()) {
                return page;
            } else if (page.parsed().meansNoIndex() && !indices.contains("*")) {
                return CheckedScroll.emptyPage();
            }
            throw BulkItemClassifier.ofRequest("search " + indices, page.parsed());
        } catch (IOException e) {
            throw BulkItemClassifier.ofSilence(e);
        }
    }

    /** The body of a reply that must be a success and must have this field. */
    static JsonNode expect(SearchReply reply, String field, String doing) {
        if (!reply.ok() || !reply.body().has(field)) {
            throw BulkItemClassifier.ofRequest(doing, reply);
        }
        return reply.body();
    }
}
