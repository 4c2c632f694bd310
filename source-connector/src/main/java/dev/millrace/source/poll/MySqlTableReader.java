package dev.millrace.source.poll;

import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.TopicSchema;
import dev.millrace.source.mysql.table.Chunk;
import dev.millrace.source.poll.engine.Lookback;
import dev.millrace.source.poll.engine.LookbackWindow;
import dev.millrace.source.poll.engine.PageReader;
import dev.millrace.source.poll.engine.PageReader.Doubt;
import dev.millrace.source.poll.engine.PageReader.Step;
import dev.millrace.source.poll.engine.PollCursor;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Polls a table or a statement by its tracking column, and passes over it by its key. */
final class MySqlTableReader implements PageReader {
    private final PolledRelation polled;
    private final PollQueries queries;
    private final LookbackWindow window;
    private final String hiddenColumns;
    private @Nullable String passCursor;

    MySqlTableReader(PolledRelation polled, PollQueries queries, Lookback lookback, String hiddenColumns) {
        this.hiddenColumns = hiddenColumns;
        this.polled = polled;
        this.queries = queries;
        window = new LookbackWindow(queries, lookback);
    }

    @Override
    public TopicSchema topicSchema() {
        return polled.table().topicSchema();
    }

    @Override
    public String identity() {
        return polled.identity();
    }

    @Override
    public void beginLoad() {
        window.beginLoad();
    }

    @Override
    public void resume(StoredOffset stored) {
        window.resume(stored.text(CURSOR).isEmpty() ? null : queries.cursorOf(stored.text(CURSOR)));
        passCursor = stored.text(PASS_CURSOR).isEmpty() ? null : stored.text(PASS_CURSOR);
    }

    @Override
    public Map<String, Object> cursors() {
        PollCursor floor = window.floor();
        Map<String, Object> cursors = new HashMap<>(
                Map.of(CURSOR, floor == null ? "" : floor.cursor(), PASS_CURSOR, Objects.toString(passCursor, "")));
        if (!hiddenColumns.isEmpty()) {
            cursors.put(StoredOffset.HIDDEN_COLUMNS, hiddenColumns);
        }
        return cursors;
    }

    @Override
    public void beginPoll() {
        queries.requireSameStatement();
        window.beginPoll();
    }

    @Override
    public Step poll(int maxRows) {
        return window.poll(maxRows);
    }

    @Override
    public void beginPass() {
        window.beginPass();
        passCursor = null;
    }

    @Override
    public Step pass(int maxRows) {
        Chunk chunk = queries.byKey(passCursor, maxRows);
        passCursor = chunk.last() ? null : chunk.cursor();
        return new Step(
                window.unsentOfPass(queries.changes(chunk.rows())), chunk.rows().size(), chunk.last());
    }

    @Override
    public Doubt doubt() {
        return window.missesRows() ? Doubt.LIKELY : Doubt.POSSIBLE;
    }

    @Override
    public void close() {
        window.close();
    }
}
