package dev.millrace.sink;

/**
 * The offsets of one partition that brought the sink no record. A gap may be harmless: a transaction's marker, or a
 * record that a filter dropped. It may also be records that retention or compaction deleted, or that Connect passed over
 * after an error. {@link GapInspector} finds out which.
 */
final class OffsetGaps {
    /** Compaction cannot lose a delete in a shorter gap, since it must remove the delete and its tombstone. */
    private static final int DELETE_AND_TOMBSTONE = 2;

    /** Every offset below this was read, or its gap has been inspected. */
    private long accounted;

    private long next;
    private long missedUpTo;
    private long readUpToMillis;

    // These describe the gaps that have yet to be inspected.
    private long firstEnd;
    private long lastEnd;
    private long deletesSinceMillis = Long.MAX_VALUE;

    OffsetGaps(CommitMetadata saved) {
        accounted = saved.accounted();
        next = accounted;
        missedUpTo = saved.missedUpTo();
        readUpToMillis = saved.readUpToMillis();
    }

    void arrive(long offset, long millis) {
        reach(offset, millis);
        next = offset + 1;
        if (offset <= accounted) {
            accountUpTo(next);
        }
        missedUpTo = Math.min(missedUpTo, offset); // A replay meets the same failures again, or none.
        readUpToMillis = Math.max(readUpToMillis, millis);
    }

    /** Notes that the consumer has reached this offset at this time. Any offsets that it skipped are a gap. */
    void reach(long offset, long millis) {
        if (offset > next) {
            firstEnd = firstEnd == 0 ? offset : firstEnd;
            lastEnd = offset;
            if (offset - next >= DELETE_AND_TOMBSTONE) {
                deletesSinceMillis = Math.min(deletesSinceMillis, readUpToMillis > 0 ? readUpToMillis : millis);
            }
            next = offset;
        }
    }

    void accountUpTo(long offset) {
        accounted = offset;
        firstEnd = 0;
        lastEnd = 0;
        deletesSinceMillis = Long.MAX_VALUE;
    }

    /** Notes that a row may have been missed below this offset, so that no pass which began earlier is swept. */
    void miss(long upTo) {
        missedUpTo = Math.max(missedUpTo, upTo);
    }

    /** Notes that no delete before this time is needed, because the index had no document that it could remove. */
    void needsNoDeletesBefore(long millis) {
        upToDateAt(millis);
        deletesSinceMillis = Long.MAX_VALUE;
    }

    /** Notes that the consumer was at the end of the partition at this time. */
    void upToDateAt(long millis) {
        readUpToMillis = Math.max(readUpToMillis, millis);
    }

    long accounted() {
        return accounted;
    }

    long missedUpTo() {
        return missedUpTo;
    }

    long readUpToMillis() {
        return readUpToMillis;
    }

    long firstEnd() {
        return firstEnd;
    }

    long lastEnd() {
        return lastEnd;
    }

    /** The earliest time of a delete that the gaps may have held, or {@code Long.MAX_VALUE} if they held none. */
    long deletesSinceMillis() {
        return deletesSinceMillis;
    }
}
