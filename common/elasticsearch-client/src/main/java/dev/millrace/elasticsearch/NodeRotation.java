package dev.millrace.elasticsearch;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.elasticsearch.client.RestClient;

/**
 * A cluster's addresses, which take turns. Each has an HTTP client of its own, because one that knew several would resend
 * a failed request to the others. An address that fails rests, for twice as long each time. For any number of threads.
 */
final class NodeRotation {
    private static final long FIRST_REST_NANOS = Duration.ofMinutes(1).toNanos();
    private static final long LONGEST_REST_NANOS = Duration.ofMinutes(30).toNanos();

    private final List<RestClient> nodes;
    private final Map<RestClient, Rest> rests = new HashMap<>();

    private record Rest(long since, long nanos) {
        boolean isOver(long now) {
            return now - since >= nanos;
        }
    }

    NodeRotation(List<RestClient> nodes) {
        this.nodes = new ArrayList<>(nodes);
    }

    /** All nodes in the order in which to try them. Those that rest come last, and the latest to fail at the very end. */
    synchronized List<RestClient> nextOrder() {
        long now = System.nanoTime();
        List<RestClient> order = new ArrayList<>(nodes);
        Collections.rotate(nodes, -1);
        order.sort(Comparator.comparingLong(node -> {
            Rest rest = rests.get(node);
            return rest == null || rest.isOver(now) ? Long.MIN_VALUE : rest.since - now;
        }));
        return order;
    }

    synchronized void report(RestClient node, boolean works) {
        long now = System.nanoTime();
        Rest last = rests.remove(node);
        if (!works) {
            long nanos = last == null ? FIRST_REST_NANOS : last.nanos * (last.isOver(now) ? 2 : 1);
            rests.put(node, new Rest(now, Math.min(nanos, LONGEST_REST_NANOS)));
        }
    }

    void close() throws IOException {
        for (RestClient node : nextOrder()) {
            node.close();
        }
    }
}
