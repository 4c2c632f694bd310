package dev.millrace.sink;

import dev.millrace.core.Origin;
import dev.millrace.core.SeqStamp;
import java.util.Map;

/**
 * The records that a task reads again when it takes over a partition in the middle of a skipping pass. Its predecessor
 * has dealt with them, so nothing is written. The task only looks their documents up, to learn which were skipped.
 *
 * @param from the offset of the pass's first row
 * @param to the offset up to which the predecessor had finished
 * @param failuresBefore how many records Connect had passed over when the replay began
 * @param histories the tables' runs within the replay, by which it drops the same late records as the first read
 */
record PassReplay(long from, long to, long failuresBefore, Map<Origin, TableHistory> histories) {
    /** An offset before the start shows that the topic was created anew. */
    boolean covers(long offset) {
        return offset >= from && offset < to;
    }

    boolean isLate(SeqStamp stamp, long offset, long millis, long nowMillis) {
        TableHistory history = histories.computeIfAbsent(stamp.origin(), origin -> new TableHistory(origin.toString()));
        return history.arrive(stamp, offset, millis, nowMillis) == TableHistory.Arrival.LATE;
    }
}
