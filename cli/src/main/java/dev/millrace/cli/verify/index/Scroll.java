package dev.millrace.cli.verify.index;

import static dev.millrace.elasticsearch.SearchClient.path;

import dev.millrace.sink.flow.Setback;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The documents that match a query at the moment when it is opened. They come in the order in which they are stored,
 * and their source is not filtered, since the server then copies it without parsing.
 */
public final class Scroll implements AutoCloseable {
    private static final String PATH = "/_search/scroll";
    private static final String KEEP_ALIVE = "10m";

    private final Index index;
    private final int pageSize;
    private Page page;

    /** A scroll cannot give a page again, so the caller must begin anew with smaller ones. */
    public static final class PageTooLargeException extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** A page is lost, so the caller must begin anew. */
    public static final class BrokenException extends RuntimeException {
        private static final long serialVersionUID = 1;

        BrokenException(String reason) {
            super(reason);
        }
    }

    /** {@code source} is true, or the one field that is wanted. */
    public Scroll(Index index, String indices, Object query, Object source, int pageSize) {
        this.index = index;
        this.pageSize = pageSize;
        page = index.fetch(
                        path(indices, "_search"),
                        Map.of("scroll", KEEP_ALIVE, "allow_partial_search_results", "false"),
                        Map.of("query", query, "size", pageSize, "sort", "_doc", "version", true, "_source", source),
                        pageSize)
                .orElseThrow(PageTooLargeException::new);
    }

    public void forEachPage(Consumer<List<Hit>> action) {
        long left = page.total();
        while (true) {
            action.accept(page.all().stream().map(Objects::requireNonNull).toList());
            left -= page.all().size();
            if (left <= 0) {
                return;
            } else if (page.all().isEmpty()) {
                // A request that the client or a proxy has repeated takes a page with it.
                throw new BrokenException("A page of documents was lost on its way from the cluster.");
            }
            page = index.fetchNext(PATH, Map.of("scroll", KEEP_ALIVE, "scroll_id", page.scrollId()), pageSize)
                    .orElseThrow(PageTooLargeException::new);
        }
    }

    @Override
    public void close() {
        try {
            if (!page.scrollId().isEmpty()) {
                index.sendOnce("DELETE", PATH, Map.of(), Map.of("scroll_id", page.scrollId()));
            }
        } catch (Setback expected) {
            // During an outage. The scroll expires by itself.
        }
    }
}
