package dev.millrace.cli.search;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.core.Throttle;
import dev.millrace.elasticsearch.CheckedScroll;
import dev.millrace.elasticsearch.RawSearchReply;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchHits;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The documents that match a query at the moment when it is opened. They come in the order in which they are stored,
 * and their source is not filtered, since the server then copies it without parsing.
 */
public final class DocumentScroll implements AutoCloseable {
    private static final String KEEP_ALIVE = "10m";
    private static final int MAX_PAGE_BYTES = 12 << 20;

    private final IndexClient index;
    private final Throttle throttle;
    private final int pageSize;
    private final CheckedScroll scroll;
    private RawSearchReply page;

    /** A scroll cannot give a page again, so the caller must begin anew with smaller ones. */
    public static final class PageTooLargeException extends RuntimeException {}

    /** A page is lost, so the caller must begin anew. */
    public static final class BrokenException extends RuntimeException {
        BrokenException(String reason) {
            super(reason);
        }
    }

    /** {@code source} is true, or the one field that is wanted. */
    public DocumentScroll(
            IndexClient index, String indices, Object query, Object source, int maxPageSize, Throttle throttle) {
        this.index = index;
        this.throttle = throttle;
        pageSize = throttle.batch(maxPageSize);
        Object search = Map.of("query", query, "size", pageSize, "sort", "_doc", "version", true, "_source", source);
        scroll = new CheckedScroll(index.client(), indices, Map.of(), search, KEEP_ALIVE);
        page = index.retrier().retry(this::fetch);
    }

    public void forEachPage(Consumer<List<IndexedDocument>> action) {
        while (true) {
            List<SearchHits.Hit> hits = once(() -> scroll.read(page)).all();
            action.accept(hits.stream().map(IndexedDocument::of).toList());
            Waiting.pause(throttle.restAfter(hits.size()));
            if (scroll.isDone()) {
                return;
            }
            page = once(this::fetch);
        }
    }

    @Override
    public void close() {
        scroll.close();
    }

    private RawSearchReply fetch() {
        return scroll.fetch(pageSize == 1 ? SearchClient.MAX_DOCUMENT_BYTES : MAX_PAGE_BYTES, byte[]::new)
                .orElseThrow(() -> pageSize == 1
                        ? new CommandException("A document is over 100 MB, which is too large to verify.")
                        : new PageTooLargeException());
    }

    /** The server gives no page twice, so a step after the first request cannot be retried. */
    private <T> T once(Supplier<T> step) {
        try {
            return step.get();
        } catch (SearchException e) {
            if (!e.isRetriable()) {
                throw new CommandException(CommandException.describe(e), e);
            }
            index.retrier().note();
            throw new BrokenException(CommandException.describe(e));
        }
    }
}
