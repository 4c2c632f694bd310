package dev.millrace.sink.rebuild;

import dev.millrace.elasticsearch.CheckedScroll;
import dev.millrace.elasticsearch.RawSearchReply;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchHits;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads all hits of a search that asks for little of each document. */
public final class DocumentPages {
    private DocumentPages() {}

    /** Returns the number of hits. */
    public static long forEach(
            SearchClient client,
            String indices,
            Map<String, String> parameters,
            Object search,
            Consumer<List<SearchHits.Hit>> pages) {
        try (CheckedScroll scroll = new CheckedScroll(client, indices, parameters, search, "5m")) {
            while (!scroll.isDone()) {
                RawSearchReply page = scroll.fetch(SearchClient.MAX_DOCUMENT_BYTES, byte[]::new)
                        .orElseThrow(() -> new SearchException("A page of " + indices + " is over 100 MB."));
                pages.accept(scroll.read(page).all());
            }
            return scroll.found();
        }
    }
}
