package dev.millrace.source.api;

import java.util.HashSet;
import java.util.Set;

/**
 * Tells from a source's successive offsets when it has read the keys that were queued in the first. An empty queue will not
 * do as the sign, since under steady writes to joined tables there never is one.
 */
final class AwaitedKeys {
    /** A join key leaves the queue for the keys of its roots, so those are awaited in a second round. */
    private static final int ROUNDS = 2;

    /** One read takes a queue this short, so its keys are those of hot rows, which have been queued again. */
    private static final int FEW = 100;

    private final Set<Object> awaited = new HashSet<>();
    private int round;
    private long seq;

    /** {@code seqNow} rises with each offset. */
    boolean areRead(Set<Object> queued, long seqNow) {
        awaited.retainAll(queued);
        if (seqNow > seq && (awaited.isEmpty() || queued.size() <= FEW)) {
            round++;
            awaited.addAll(queued);
        }
        seq = seqNow;
        return queued.isEmpty() || round > ROUNDS;
    }

    int remaining() {
        return awaited.size();
    }
}
