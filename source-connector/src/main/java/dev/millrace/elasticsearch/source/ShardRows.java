package dev.millrace.elasticsearch.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.elasticsearch.source.ShardSearcher.Page;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.poll.engine.PollCursor;
import dev.millrace.source.poll.engine.TrackedRows;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One shard's documents in the order of a tracking field. Each shard has a cursor of its own, so it does not matter
 * which of them refreshes first. A cursor is a hit's sort values, or a bare value.
 */
record ShardRows(ShardSearcher searcher, int shard, TrackingField field, IndexCatalog catalog)
        implements TrackedRows, TrackedRows.Times {
    private static final long TICK_MILLIS = 1_000;

    @Override
    public @Nullable PollCursor fromEnd(int skip, @Nullable PollCursor hint) {
        return field.isMapped() ? cursorOf(searcher.sortValues(shard, from(hint), field.sort("desc"), skip)) : null;
    }

    @Override
    public Page after(@Nullable PollCursor place, int maxRows) {
        if (!field.isMapped()) {
            return new Page(List.of(), place, true);
        }
        JsonNode after =
                place != null && place.isRow() ? TrackingFieldReader.parse(place.cursor()) : MissingNode.getInstance();
        ShardSearcher.Page page = searcher.page(shard, from(place), field.sort("asc"), after, maxRows);
        return new Page(page.documents(), page.documents().isEmpty() ? place : cursorOf(page.lastSort()), !page.full());
    }

    @Override
    public Optional<Times> times() {
        return field.isDate() ? Optional.of(this) : Optional.empty();
    }

    @Override
    public long tickMillis() {
        return TICK_MILLIS + searcher.index().refreshMillis();
    }

    @Override
    public long lowestSince(long millisAgo) {
        return catalog.nowMillis() - millisAgo;
    }

    @Override
    public long zoneDoubtMillis() {
        return 0;
    }

    @Override
    public PollCursor before(long millis) {
        return new PollCursor(BigDecimal.valueOf(millis), false, Long.toString(millis));
    }

    @Nullable
    PollCursor cursorOf(JsonNode cursor) {
        if (cursor.isMissingNode() || cursor.isNull()) {
            return null;
        } else if (cursor.isNumber()) {
            return new PollCursor(cursor.decimalValue(), false, cursor.toString());
        } else if (cursor.size() != 2 || !cursor.path(0).isNumber()) {
            throw StoredOffset.unusable("a shard's cursor must be a number, or a hit's two sort values");
        }
        return new PollCursor(field.valueOf(cursor.path(0)), true, cursor.toString());
    }

    @Override
    public String toString() {
        return "Shard " + shard + " of " + searcher.index().name();
    }

    /** Without a range, {@code search_after} would look at every document. */
    private List<?> from(@Nullable PollCursor place) {
        BigDecimal value = place == null ? null : place.value();
        return List.of(value == null ? field.isPresent() : field.isAtLeast(value));
    }
}
