package dev.millrace.elasticsearch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.elasticsearch.client.RestClient;

/**
 * Lets a cluster's nodes take turns. Each has an HTTP client of its own, because a client that knew several nodes would
 * resend a failed bulk to the others. A node that fails rests, twice as long each time. It is thread-safe.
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

    void close() {
        nextOrder().forEach(node -> Utils.closeQuietly(node, "an HTTP client"));
    }
}
