package dev.millrace.elasticsearch.source;

import dev.millrace.elasticsearch.CheckedScroll;
import dev.millrace.elasticsearch.RawSearchReply;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.UnavailableException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.IntFunction;

/**
 * The hits of one search in the order in which the shard stores them, which costs the server half of what any other
 * order does. That order does not outlast a merge, so a scroll that breaks cannot be taken up again.
 */
final class PrefetchingScroll implements AutoCloseable {

    private final ShardSearcher searches;
    private final CheckedScroll scroll;
    private final ReadAhead ahead;
    private final int maxBytes;
    private Future<RawSearchReply> pending;
    /** Pages take turns in two arrays. On a small heap, each new one of that size would start a collection. */
    private byte[] spare = {};

    private int pageSize;

    /** {@code ahead} must have been taken for it. */
    PrefetchingScroll(
            SourceCluster cluster,
            ShardSearcher searches,
            ReadAhead ahead,
            int shard,
            Map<String, Object> body,
            int maxBytes) {

        this.searches = searches;
        this.ahead = ahead;
        this.maxBytes = maxBytes;
        scroll = cluster.scroll(searches.index().name(), shard, body);
        pending = askForMore();
    }

    /** @throws UnavailableException if it has broken */
    List<KeyedChange> next() {
        RawSearchReply reply = ReadAhead.await(pending);
        boolean moreIsCertain = scroll.found() + pageSize < scroll.total();
        if (moreIsCertain) {
            pending = askForMore();
        }
        List<KeyedChange> documents =
                searches.documentsOf(FoundDocuments.in(reply, searches.index().name(), scroll::read));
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
        ahead.release(scroll::close);
    }

    private Future<RawSearchReply> askForMore() {
        byte[] free = spare;
        spare = new byte[0];
        IntFunction<byte[]> room = size -> size <= free.length ? free : new byte[size + size / 8];
        return ahead.begin(() -> SourceCluster.translating(DocumentSelection.QUERY, () -> scroll.fetch(maxBytes, room))
                .orElseThrow(() -> new UnavailableException("A page is far larger than the last ones.")));
    }
}
