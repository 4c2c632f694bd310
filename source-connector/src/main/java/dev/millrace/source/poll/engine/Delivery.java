package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.Change;
import dev.millrace.source.emit.Feed;
import java.util.List;
import java.util.Map;

/** What the reading thread hands to the task's thread, in the order in which it was read. */
sealed interface Delivery {
    /** It comes before any {@link Rows}. */
    record Clock(long serverNanos) implements Delivery {}

    /** It comes before anything else of that name. */
    record Stored(String name, Offset offset) implements Delivery {}

    /** {@code state} is the reader's part of the offset, once these rows are in Kafka. */
    record Rows(
            String name,
            Feed feed,
            List<Change> changes,
            Map<String, Object> state,
            boolean beginsPass,
            boolean endsPass)
            implements Delivery {}

    /** A new state for a table that cannot be read. */
    record State(String name, Map<String, Object> state) implements Delivery {}

    record Listed(Map<String, Object> offset) implements Delivery {}

    interface Outlet {
        void put(Delivery delivery) throws InterruptedException;
    }
}
