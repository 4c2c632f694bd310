package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.TopicSchema;
import java.util.List;
import java.util.Map;

/** What the reading thread hands to the task's thread, in the order in which it was read. */
sealed interface PollMessage {
    /** It comes before any {@link Rows}. */
    record Clock(long serverNanos) implements PollMessage {}

    /** It comes before anything else of that name. */
    record Stored(String name, StoredOffset offset) implements PollMessage {}

    /** {@code state} is the reader's part of the offset, once these rows are in Kafka. */
    record Rows(
            String name,
            TopicSchema feed,
            List<KeyedChange> changes,
            Map<String, Object> state,
            boolean beginsPass,
            boolean endsPass)
            implements PollMessage {}

    /** A new state for a table that cannot be read. */
    record State(String name, Map<String, Object> state) implements PollMessage {}

    record Listed(Map<String, Object> offset) implements PollMessage {}

    interface Outlet {
        void put(PollMessage delivery) throws InterruptedException;
    }
}
