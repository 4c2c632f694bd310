package dev.millrace.source.emit;

import dev.millrace.core.Origin;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.kafka.connect.errors.ConnectException;

/** Names the row that is too large for Kafka, which Connect's own error does not. */
final class RowSizeCheck {
    /** A little under the smallest default among the producer's and the broker's limits. */
    private static final long SAFE_BYTES = 1_000_000;

    private static final String REMEDY = "Raise producer.override.max.request.size and producer.override.buffer.memory"
            + " on the source, and max.message.bytes on the topic (for new topics,"
            + " topic.creation.default.max.message.bytes), or ";

    private final long maxBytes;
    private final String remedy;
    private final Deque<LargeRow> largeRows = new ArrayDeque<>();

    RowSizeCheck(long maxBytes, SourceTerms terms) {
        this.maxBytes = maxBytes;
        remedy = REMEDY + terms.leavingOutField() + ".";
    }

    void check(Origin origin, KeyedChange change, SendReceipt receipt) {
        if (change.size() <= Math.min(SAFE_BYTES, maxBytes)) {
            return;
        }
        String row =
                "The change to %s with key %s takes %d bytes".formatted(nameOf(origin), change.key(), change.size());
        if (change.size() > maxBytes) {
            throw new ConnectException(row + ", and the producer takes " + maxBytes + ". " + remedy);
        }
        largeRows.removeIf(large -> large.receipt.isComplete());
        largeRows.add(new LargeRow(row, receipt));
    }

    /**
     * Describes the large rows that Kafka has not acknowledged. They may have met a limit that the task cannot see: the
     * topic's, or any limit once transforms have changed the row.
     */
    List<String> unacknowledged() {
        return largeRows.stream()
                .filter(large -> !large.receipt.isComplete())
                .map(large -> large.row + ", and Kafka may have refused it as too large. " + remedy)
                .toList();
    }

    /** An index lies in no database. */
    private static String nameOf(Origin origin) {
        return origin.db().isEmpty() ? origin.table() : origin.db() + "." + origin.table();
    }

    private record LargeRow(String row, SendReceipt receipt) {}
}
