package dev.millrace.sink.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.CheckedScroll;
import dev.millrace.elasticsearch.GcDeletes;
import dev.millrace.elasticsearch.Hits;
import dev.millrace.elasticsearch.RawReply;
import dev.millrace.elasticsearch.Reply;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.sink.flow.Outcome.Verdict;
import dev.millrace.sink.flow.Setback;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The client, with its failures turned into setbacks. */
record Requests(SearchClient client) {
    private static final String LEAN_REPLY = "error,items.*.status,items.*.error,items.*._id,items.*._index";
    private static final int MAX_PAGE_BYTES = 100 << 20;

    Reply send(String method, String path, Map<String, String> parameters, @Nullable Object body) {
        try {
            return client.send(method, path, parameters, body);
        } catch (IOException e) {
            throw Triage.ofSilence(e);
        }
    }

    Reply bulk(Bulk bulk, BulkDeadline deadline) {
        Map<String, String> parameters = Map.of(
                "filter_path", LEAN_REPLY, "timeout", deadline.shardWait().toMillis() + "ms");
        try {
            return client.bulk(parameters, bulk.bytes(), bulk.size(), deadline.nanos());
        } catch (SearchClient.DeadlineExceededException e) {
            throw new Setback(
                    Verdict.RETRY,
                    "A bulk had no answer within the time that " + GcDeletes.SETTING + " allows. If the cluster is"
                            + " only slow, raise that setting of the index, or lower batch.size.");
        } catch (IOException e) {
            throw Triage.ofSilence(e);
        }
    }

    /** Hands over every page of a search that has hits. A missing index has none. */
    void scroll(String indices, Object search, Consumer<Hits> pages) {
        try (CheckedScroll scroll = new CheckedScroll(client, indices, Map.of(), search, "5m")) {
            while (!scroll.isDone()) {
                Hits page =
                        scroll.read(scroll.fetch((path, parameters, body) -> page(indices, path, parameters, body)));
                if (!page.all().isEmpty()) {
                    pages.accept(page);
                }
            }
        } catch (IOException e) {
            throw new Setback(Verdict.RETRY, String.valueOf(e.getMessage()));
        }
    }

    private RawReply page(String indices, String path, Map<String, String> parameters, Object body) {
        try {
            RawReply page = client.fetch(path, parameters, body, MAX_PAGE_BYTES)
                    .orElseThrow(() -> new IOException("The reply is over " + MAX_PAGE_BYTES + " bytes."));
            if (page.ok()) {
                return page;
            } else if (page.parsed().meansNoIndex() && !indices.contains("*")) {
                return CheckedScroll.emptyPage();
            }
            throw Triage.ofRequest("search " + indices, page.parsed());
        } catch (IOException e) {
            throw Triage.ofSilence(e);
        }
    }

    /** The body of a reply that must be a success and must have this field. */
    static JsonNode expect(Reply reply, String field, String doing) {
        if (!reply.ok() || !reply.body().has(field)) {
            throw Triage.ofRequest(doing, reply);
        }
        return reply.body();
    }
}
