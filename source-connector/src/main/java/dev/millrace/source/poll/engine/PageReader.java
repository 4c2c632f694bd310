package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RedefinedException;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.TopicSchema;
import java.util.List;
import java.util.Map;

/**
 * Reads one table or index, a page at a time: <em>polls</em> for what changed, and <em>passes</em> over all of it. The
 * pages of the two may alternate. A reader throws {@link RedefinedException} once its identity no longer holds.
 */
public interface PageReader extends AutoCloseable {
    /** The offset field that says where polls go on. */
    String CURSOR = "cursor";
    /** The offset field that says where a pass goes on. */
    String PASS_CURSOR = "pass_cursor";

    /** In an identity, this goes before the part that tells the source's transforms. Release 0.1 stored no such part. */
    String BEFORE_TRANSFORMS = "/";

    TopicSchema topicSchema();

    /** A text that changes when the stored cursors, or the rows that were sent, are no longer valid. */
    String identity();

    /** Places the cursors for a first load, which is a pass. */
    void beginLoad();

    /** Goes on from what {@link #cursors} gave. */
    void resume(StoredOffset stored);

    Map<String, Object> cursors();

    void beginPoll();

    Step poll(int maxRows);

    /** Begins a pass. Until the pass's last step, every row that stays must be sent again, by it or by a poll. */
    void beginPass();

    Step pass(int maxRows);

    Doubt doubt();

    @Override
    void close();

    /** {@code read} counts the rows that the server sent, unchanged ones included. */
    record Step(List<KeyedChange> changes, int read, boolean last) {}

    /** Whether the polls since the last pass began have missed something, such as a delete. */
    enum Doubt {
        NONE,
        POSSIBLE,
        LIKELY
    }
}
