package dev.millrace.elasticsearch.source;

import dev.millrace.elasticsearch.CheckedScroll;
import dev.millrace.elasticsearch.RawSearchReply;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.UnavailableException;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.IntFunction;

/**
 * Scrolls through one shard, and asks for each page while the last is being read. The hits come in storage order, which
 * costs the server half of what any other order does. A merge changes that order, so a scroll that breaks cannot be
 * resumed.
 */
final class PrefetchingScroll implements AutoCloseable {
    private final ShardSearcher searcher;
    private final CheckedScroll scroll;
    private final ReadAhead readAhead;
    private final int maxBytes;
    private Future<RawSearchReply> pending;
    /** Pages take turns in two arrays. On a small heap, each new one of that size would start a collection. */
    private byte[] spare = {};

    private int pageSize;

    /** The caller must have taken {@code readAhead}. */
    PrefetchingScroll(CheckedScroll scroll, ShardSearcher searcher, ReadAhead readAhead, int maxBytes) {
        this.searcher = searcher;
        this.readAhead = readAhead;
        this.maxBytes = maxBytes;
        this.scroll = scroll;
        pending = askForMore();
    }

    /** @throws UnavailableException if the scroll has broken */
    List<KeyedChange> next() {
        RawSearchReply reply = ReadAhead.await(pending);
        boolean moreIsCertain = scroll.found() + pageSize < scroll.total();
        if (moreIsCertain) {
            pending = askForMore();
        }
        List<KeyedChange> documents =
                searcher.documentsOf(FoundDocuments.in(reply, searcher.index().name(), scroll::read));
        spare = reply.body();
        pageSize = Math.max(pageSize, documents.size());
        if (!moreIsCertain && !isDone()) {
            pending = askForMore();
        }
        return documents;
    }

    boolean isDone() {
        return scroll.isDone();
    }

    long found() {
        return scroll.found();
    }

    @Override
    public void close() {
        pending.cancel(true);
        readAhead.release(scroll::close);
    }

    private Future<RawSearchReply> askForMore() {
        byte[] free = spare;
        spare = new byte[0];
        IntFunction<byte[]> room = size -> size <= free.length ? free : new byte[size + size / 8];
        return readAhead.begin(
                () -> SourceCluster.translating(DocumentSelection.QUERY, () -> scroll.fetch(maxBytes, room))
                        .orElseThrow(() -> new UnavailableException("A page is far larger than the last ones.")));
    }
}
