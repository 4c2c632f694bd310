package dev.millrace.elasticsearch.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.millrace.source.poll.engine.Offset;
import dev.millrace.source.poll.engine.Place;
import dev.millrace.source.poll.engine.TrackedRows;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One shard's documents in the order of a tracking field. Each shard has a cursor of its own, so it does not matter
 * which of them refreshes first. A cursor is a hit's sort values, or a bare value.
 */
record ShardRows(Searches searches, int shard, TrackingField field, Catalog catalog)
        implements TrackedRows, TrackedRows.Times {
    private static final long TICK_MILLIS = 1_000;

    @Override
    public @Nullable Place fromEnd(int skip, @Nullable Place hint) {
        return field.isMapped() ? place(searches.sortValues(shard, from(hint), field.sort("desc"), skip)) : null;
    }

    @Override
    public Page after(@Nullable Place place, int maxRows) {
        if (!field.isMapped()) {
            return new Page(List.of(), place, true);
        }
        JsonNode after =
                place != null && place.isRow() ? FieldFollower.parse(place.cursor()) : MissingNode.getInstance();
        Searches.Page page = searches.page(shard, from(place), field.sort("asc"), after, maxRows);
        return new Page(page.documents(), page.documents().isEmpty() ? place : place(page.lastSort()), !page.full());
    }

    @Override
    public Optional<Times> times() {
        return field.isDate() ? Optional.of(this) : Optional.empty();
    }

    @Override
    public long tickMillis() {
        return TICK_MILLIS + searches.index().refreshMillis();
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
    public Place before(long millis) {
        return new Place(BigDecimal.valueOf(millis), false, Long.toString(millis));
    }

    @Nullable
    Place place(JsonNode cursor) {
        if (cursor.isMissingNode() || cursor.isNull()) {
            return null;
        } else if (cursor.isNumber()) {
            return new Place(cursor.decimalValue(), false, cursor.toString());
        } else if (cursor.size() != 2 || !cursor.path(0).isNumber()) {
            throw Offset.unusable("a shard's cursor must be a number, or a hit's two sort values");
        }
        return new Place(field.valueOf(cursor.path(0)), true, cursor.toString());
    }

    @Override
    public String toString() {
        return "Shard " + shard + " of " + searches.index().name();
    }

    /** Without a range, {@code search_after} would look at every document. */
    private List<?> from(@Nullable Place place) {
        BigDecimal value = place == null ? null : place.value();
        return List.of(value == null ? field.isPresent() : field.isAtLeast(value));
    }
}
