package dev.millrace.cli.verify.index;

import dev.millrace.elasticsearch.CheckedScroll;
import dev.millrace.elasticsearch.RawSearchReply;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * The documents that match a query at the moment when it is opened. They come in the order in which they are stored,
 * and their source is not filtered, since the server then copies it without parsing.
 */
public final class DocumentScroll implements AutoCloseable {
    private static final String KEEP_ALIVE = "10m";

    private final IndexReader index;
    private final int pageSize;
    private final CheckedScroll scroll;
    private RawSearchReply page;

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
    public DocumentScroll(IndexReader index, String indices, Object query, Object source, int pageSize) {
        this.index = index;
        this.pageSize = pageSize;
        Object search = Map.of("query", query, "size", pageSize, "sort", "_doc", "version", true, "_source", source);
        scroll = new CheckedScroll(index.client(), indices, Map.of(), search, KEEP_ALIVE);
        page = scroll.fetch((path, parameters, body) ->
                index.fetchFirst(path, parameters, body, pageSize).orElseThrow(PageTooLargeException::new));
    }

    public void forEachPage(Consumer<List<IndexedDocument>> action) {
        while (true) {
            action.accept(read().all().stream().map(Objects::requireNonNull).toList());
            if (scroll.isDone()) {
                return;
            }
            page = scroll.fetch((path, parameters, body) ->
                    index.fetchNext(path, body, pageSize).orElseThrow(PageTooLargeException::new));
        }
    }

    @Override
    public void close() {
        scroll.close();
    }

    private DocumentPage read() {
        try {
            return DocumentPage.of(scroll.read(page));
        } catch (IOException e) {
            throw index.brokenScroll(e);
        }
    }
}
