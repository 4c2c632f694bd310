package dev.millrace.elasticsearch.source;

import dev.millrace.elasticsearch.RawReply;
import dev.millrace.emit.Change;
import dev.millrace.pull.UnavailableException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The hits of one search in the order in which the shard stores them, which costs the server half of what any other
 * order does. That order does not outlast a merge, so a scroll that breaks cannot be taken up again.
 */
final class Scroll implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scroll.class);

    private final Cluster cluster;
    private final Searches searches;
    private final ReadAhead ahead;
    private final int maxBytes;
    private Future<Optional<RawReply>> pending;
    /** Pages take turns in two arrays. On a small heap, each new one of that size would start a collection. */
    private byte[] spare = {};

    private String id = "";
    private int pageSize;
    private long total = -1;
    private long found;

    /** {@code ahead} must have been taken for it. */
    Scroll(Cluster cluster, Searches searches, ReadAhead ahead, int shard, Map<String, Object> body, int maxBytes) {
        this.cluster = cluster;
        this.searches = searches;
        this.ahead = ahead;
        this.maxBytes = maxBytes;
        pending = ahead.begin(() -> cluster.beginScroll(searches.index().name(), shard, body, maxBytes));
    }

    /** @throws UnavailableException if it has broken */
    List<Change> next() {
        RawReply reply = ReadAhead.await(pending)
                .orElseThrow(() -> new UnavailableException("A page is far larger than the last ones."));
        String index = searches.index().name();
        id = Found.scrollId(reply, index);
        boolean moreIsCertain = found + pageSize < total;
        if (moreIsCertain) {
            askForMore();
        }
        Found hits = Found.in(reply, index);
        spare = reply.body();
        List<Change> documents = searches.documentsOf(hits);
        if (total < 0) {
            total = hits.total();
            pageSize = documents.size();
        }
        found += documents.size();
        // A request that the client or a proxy has repeated takes a page with it.
        if (total < 0 || found > total || (documents.isEmpty() && found < total)) {
            throw new UnavailableException("A scroll gave " + found + " of its " + total + " hits.");
        }
        if (!moreIsCertain && !isDone()) {
            askForMore();
        }
        return documents;
    }

    boolean isDone() {
        return found == total;
    }

    long found() {
        return found;
    }

    @Override
    public void close() {
        pending.cancel(true);
        String last = id;
        ahead.release(() -> {
            try {
                if (!last.isEmpty()) {
                    cluster.endScroll(last);
                }
            } catch (UnavailableException | RefusedException e) {
                LOG.debug("A scroll is left to expire: {}", e.getMessage());
            }
        });
    }

    private void askForMore() {
        String latest = id;
        byte[] free = spare;
        spare = new byte[0];
        pending = ahead.begin(() -> cluster.continueScroll(
                latest, maxBytes, size -> size <= free.length ? free : new byte[size + size / 8]));
    }
}
