package dev.millrace.source.poll.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.core.Op;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.poll.engine.TrackedRows.Page;
import dev.millrace.source.poll.engine.TrackedRows.Times;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table in memory, with a clock that the test moves. */
final class ModelRows implements TrackedRows, TrackedRows.Times {
    private static final Comparator<Row> ORDER =
            Comparator.comparingLong(Row::stamp).thenComparingInt(Row::id);

    final Map<Integer, Row> byId = new HashMap<>();
    long now = 1_000_000_000;
    long rowsRead;
    private final boolean isTime;

    ModelRows(boolean isTime) {
        this.isTime = isTime;
    }

    void put(int id, long stamp, int value) {
        byId.put(id, new Row(id, stamp, value));
    }

    @Override
    public PollCursor fromEnd(int skip, PollCursor hint) {
        return above(hint).stream()
                .sorted(ORDER.reversed())
                .skip(skip)
                .findFirst()
                .map(Row::cursorOf)
                .orElse(null);
    }

    @Override
    public Page after(PollCursor place, int maxRows) {
        List<Row> rows = above(place).stream().sorted(ORDER).limit(maxRows).toList();
        rowsRead += rows.size();
        return new Page(
                rows.stream().map(Row::change).toList(),
                rows.isEmpty() ? place : rows.get(rows.size() - 1).cursorOf(),
                rows.size() < maxRows);
    }

    @Override
    public Optional<Times> times() {
        return isTime ? Optional.of(this) : Optional.empty();
    }

    @Override
    public long tickMillis() {
        return 1_000;
    }

    @Override
    public long lowestSince(long millisAgo) {
        return now - millisAgo;
    }

    @Override
    public long zoneDoubtMillis() {
        return 0;
    }

    @Override
    public PollCursor before(long millis) {
        return new PollCursor(BigDecimal.valueOf(millis - Math.floorMod(millis, 1_000)), false, "-1");
    }

    private List<Row> above(PollCursor place) {
        Row mark = place == null
                ? null
                : new Row(Integer.parseInt(place.cursor()), place.value().longValue(), 0);
        return byId.values().stream()
                .filter(row -> mark == null || ORDER.compare(row, mark) > 0)
                .toList();
    }

    record Row(int id, long stamp, int value) {
        PollCursor cursorOf() {
            return new PollCursor(BigDecimal.valueOf(stamp), true, Integer.toString(id));
        }

        KeyedChange change() {
            return new KeyedChange(
                    Op.READ,
                    new RowKey(Integer.toString(id).getBytes(UTF_8)),
                    null,
                    Integer.toString(value).getBytes(UTF_8));
        }
    }
}
