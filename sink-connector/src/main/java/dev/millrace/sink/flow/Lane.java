package dev.millrace.sink.flow;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;

/** One Kafka partition's unfinished work. A purge runs alone: after all before it, and before all after it. */
final class Lane {
    /** In offset order. */
    final Set<Entry> started = new LinkedHashSet<>();
    /** A purge that waits for its turn, and all that came after a purge. */
    final Deque<Work> backlog = new ArrayDeque<>();

    boolean purging;
    boolean revoked;

    boolean canStart(Work work) {
        return work instanceof Purge ? started.isEmpty() : !purging;
    }

    long firstUnfinished() {
        if (!started.isEmpty()) {
            return started.iterator().next().offset;
        }
        return backlog.isEmpty() ? Long.MAX_VALUE : backlog.getFirst().receipt().offset();
    }
}
