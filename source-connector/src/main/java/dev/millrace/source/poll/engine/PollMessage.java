package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.SendReceipt;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.TopicSchema;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What the reading thread hands to the task's thread, in the order in which it was read. */
sealed interface PollMessage {
    /** The server's time, which comes before any {@link Rows}. */
    record Clock(long serverNanos) implements PollMessage {}

    /** A table's stored offset, which comes before any other message about that table. */
    record Stored(String name, StoredOffset offset) implements PollMessage {}

    /** A page. {@code state} is the reading thread's part of the offset, once these rows are in Kafka. */
    record Rows(
            String name,
            TopicSchema topicSchema,
            List<KeyedChange> changes,
            Map<String, Object> state,
            boolean beginsPass,
            boolean endsPass,
            Consumer<SendReceipt> whenAcknowledged)
            implements PollMessage {
        Rows(
                String name,
                TopicSchema topicSchema,
                List<KeyedChange> changes,
                Map<String, Object> state,
                boolean beginsPass,
                boolean endsPass) {
            this(name, topicSchema, changes, state, beginsPass, endsPass, receipt -> {});
        }
    }

    /** A new state for a table that cannot be read. */
    record State(String name, Map<String, Object> state) implements PollMessage {}

    /** A new offset for the {@link StoredTableList}. */
    record Listed(Map<String, Object> offset) implements PollMessage {}
}
