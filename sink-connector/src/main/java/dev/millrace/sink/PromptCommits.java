package dev.millrace.sink;

import dev.millrace.core.Envelope;
import dev.millrace.core.Op;
import java.util.Collection;
import org.apache.kafka.connect.sink.SinkRecord;

/**
 * Decides when to commit ahead of the worker's interval. A source paces its passes by the sink's commits, so these
 * come promptly while rows that were read from a table are on their way. Times are milliseconds of a steady clock.
 */
final class PromptCommits {
    private static final long INTERVAL_MILLIS = 100;
    /** The worker commits all of a task's partitions each time, so a task with many commits less often. */
    private static final long MILLIS_PER_PARTITION = 1;

    private boolean isOwed;
    private boolean isRequested;
    private long nextAt = Long.MIN_VALUE;

    void note(Collection<SinkRecord> records) {
        isOwed = isOwed || records.stream().anyMatch(PromptCommits::mayBeOfPass);
    }

    boolean isOwed() {
        return isOwed;
    }

    /** Returns true if the task should ask for a commit now. */
    boolean request(long now) {
        boolean isDue = isOwed && now >= nextAt;
        isRequested |= isDue;
        return isDue;
    }

    /** Such a commit tells how far the writes have got, and does not wait for those in flight. */
    boolean isRequested() {
        return isRequested;
    }

    /** {@code coversAll} says that no write was in flight, so that a further commit would tell nothing new. */
    void committing(boolean coversAll, int partitions, long now) {
        isOwed &= !coversAll;
        isRequested = false;
        nextAt = now + Math.max(INTERVAL_MILLIS, partitions * MILLIS_PER_PARTITION);
    }

    /** A flattened record has no op to tell by. */
    private static boolean mayBeOfPass(SinkRecord record) {
        Object op = Envelope.field(record.value(), Envelope.OP);
        return Op.READ.code().equals(op) || (op == null && record.value() != null);
    }
}
