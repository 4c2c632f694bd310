package dev.millrace.elasticsearch;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads all hits of one search, page by page. The server moves on with every request, so one that the client or a proxy
 * repeats after a lost reply skips a page. The hits are therefore counted against the search's total. After any
 * exception, the caller must begin a new scroll.
 *
 * <p>A cluster allows only so many open scrolls, so hits that fit in one page are read with a plain search.
 */
public final class CheckedScroll implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CheckedScroll.class);
    private static final String PATH = "/_search/scroll";

    private final SearchClient client;
    private final String indices;
    private final Map<String, String> parameters;
    private final Object search;
    private final String keepAlive;
    private volatile String id = "";
    private long total = -1;
    private long found;

    /** Sends nothing yet. {@code keepAlive} is the longest time between two pages, such as {@code 5m}. */
    public CheckedScroll(
            SearchClient client, String indices, Map<String, String> parameters, Object search, String keepAlive) {
        this.client = client;
        this.indices = indices;
        this.search = search;
        this.keepAlive = keepAlive;
        this.parameters = new HashMap<>(parameters);
        this.parameters.put("allow_partial_search_results", "false");
    }

    /**
     * Asks for the next page, which another thread may do while the page before is still being {@link #read}. The result
     * is empty if the page is longer than {@code maxBytes}, and the page is then lost.
     */
    public Optional<RawSearchReply> fetch(int maxBytes, IntFunction<byte[]> allocator) {
        if (id.isEmpty()) {
            Optional<RawSearchReply> only = search("track_total_hits", "true", maxBytes, allocator);
            if (only.map(SearchHits::of).stream().allMatch(hits -> hits.all().size() == hits.total())) {
                return only;
            }
        }
        Optional<RawSearchReply> page = id.isEmpty()
                ? search("scroll", keepAlive, maxBytes, allocator)
                : client.fetch(
                        "search " + indices,
                        PATH,
                        Map.of(),
                        Map.of("scroll", keepAlive, "scroll_id", id),
                        maxBytes,
                        allocator);
        id = page.flatMap(SearchHits::scrollId).orElse(id);
        return page;
    }

    private Optional<RawSearchReply> search(String name, String value, int maxBytes, IntFunction<byte[]> allocator) {
        Map<String, String> all = new HashMap<>(parameters);
        all.put(name, value);
        return client.fetch(
                "search " + indices, SearchClient.path(indices, "_search"), all, search, maxBytes, allocator);
    }

    /**
     * Parses and counts a page. Pages must be read in the order in which they were fetched.
     *
     * @throws SearchException if the page is unreadable or partial, or shows that an earlier one was lost
     */
    public SearchHits read(RawSearchReply page) {
        SearchHits hits = SearchHits.of(page);

        total = total < 0 ? hits.total() : total;
        found += hits.all().size();
        if (found > total || (found < total && (hits.all().isEmpty() || id.isEmpty()))) {
            throw new SearchException("A scroll of " + indices + " gave " + found + " of its " + total + " hits.");
        }
        return hits;
    }

    public boolean isDone() {
        return found == total;
    }

    /** How many hits have been read. */
    public long found() {
        return found;
    }

    /** How many hits all pages have together, or -1 before the first one is read. */
    public long total() {
        return total;
    }

    @Override
    public void close() {
        try {
            if (!id.isEmpty()
                    && client.send("DELETE", PATH, Map.of(), Map.of("scroll_id", id))
                                    .status()
                            == 403) {
                LOG.warn(
                        "A scroll of {} stays open for {}. Grant the cluster permission indices:data/read/scroll/clear.",
                        indices,
                        keepAlive);
            }
        } catch (SearchException e) {
            LOG.debug("A scroll is left to expire: {}", e.toString());
        }
    }
}
