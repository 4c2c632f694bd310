package dev.millrace.source.poll;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Json;
import dev.millrace.core.Op;
import dev.millrace.core.SettingException;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.emit.RedefinedException;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.emit.StoredOffset;
import dev.millrace.source.emit.UnavailableException;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Chunk;
import dev.millrace.source.mysql.table.FromClause;
import dev.millrace.source.mysql.table.KeyLookupResult;
import dev.millrace.source.mysql.table.KeyedReader;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.mysql.table.RowImage;
import dev.millrace.source.mysql.table.TrackedTable;
import dev.millrace.source.poll.engine.PollCursor;
import dev.millrace.source.poll.engine.TrackedRows;
import dev.millrace.source.poll.engine.TrackedRows.Page;
import dev.millrace.source.poll.engine.TrackedRows.Times;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** The queries that read one table or statement. */
final class PollQueries implements TrackedRows {
    private final ReadSession session;
    private final PolledRelation polled;
    private final TrackedTable tracked;
    private final TableId id;
    private final int pageBytes;
    private final boolean cutsGroups;

    PollQueries(ReadSession session, PolledRelation polled, int pageBytes) {
        this.session = session;
        this.polled = polled;
        this.pageBytes = pageBytes;
        tracked = polled.tracked();
        id = polled.table().id();
        cutsGroups = polled.statement() != null && polled.statement().cutsGroups();
    }

    @Override
    public @Nullable PollCursor fromEnd(int skip, @Nullable PollCursor hint) {
        return select(hint, (connection, from) -> Optional.ofNullable(tracked.fromEnd(connection, from, skip)))
                .map(this::cursorOf)
                .orElse(null);
    }

    @Override
    public Page after(@Nullable PollCursor place, int maxRows) {
        String after = place == null ? null : place.cursor();
        Chunk chunk =
                select(place, (connection, from) -> tracked.byColumn(connection, from, after, maxRows, pageBytes));
        List<RowImage> rows = chunk.rows();
        if (cutsGroups && place != null) {
            KeyLookupResult whole = select(null, (connection, from) -> withWholeGroups(chunk, connection, from));
            if (whole.keysDone() < rows.size()) {
                return after(place, whole.keysDone());
            }
            rows = whole.rows();
        }
        String end = chunk.cursor();
        return new Page(changes(rows), end == null ? null : cursorOf(end), chunk.last());
    }

    Chunk byKey(@Nullable String after, int maxRows) {
        return select(null, (connection, from) -> tracked.byKey(connection, from, after, maxRows, pageBytes));
    }

    /** A table's schema is checked with each read. A statement's takes several queries, so each poll checks it once. */
    void requireSameStatement() {
        if (polled.statement() != null && !session.read("describe " + id, () -> polled.isCurrent(session))) {
            throw new RedefinedException();
        }
    }

    List<KeyedChange> changes(List<RowImage> rows) {
        if (polled.statement() != null) {
            requireDistinctKeys(rows);
        }
        return rows.stream()
                .map(row -> new KeyedChange(Op.READ, Objects.requireNonNull(row.key()), null, row.json()))
                .toList();
    }

    @Override
    public Optional<Times> times() {
        return polled.type() == TrackingType.NUMBER
                ? Optional.empty()
                : Optional.of(new TrackingClock(session, polled.type(), tracked.datetimeZone(), this::cursorOf));
    }

    @Override
    public long tickMillis() {
        return polled.type().tickMillis();
    }

    /** Parses a stored cursor, or a bare tracking value that a user has typed. */
    PollCursor cursorOf(String text) {
        try {
            String cursor = text.startsWith("{") ? text : tracked.cursorBefore(text);
            JsonNode parts = Json.MAPPER.readTree(cursor);
            JsonNode value = parts.valueStream().findFirst().orElseThrow(IllegalArgumentException::new);
            boolean isRow = parts.size() == 1 || parts.valueStream().skip(1).anyMatch(key -> !key.isNull());
            return new PollCursor(value.isNull() ? null : polled.type().read(value.asText()), isRow, cursor);
        } catch (JsonProcessingException | IllegalArgumentException e) {
            throw StoredOffset.unusable("the cursor of " + id + " must be a value of its tracking column, such as "
                    + (polled.type() == TrackingType.NUMBER ? "1000" : "2024-05-06 07:08:09"));
        }
    }

    @Override
    public String toString() {
        return id.toString();
    }

    /** {@code lowest} gives a statement its {@code :sql_last_value}. */
    private <T> T select(@Nullable PollCursor lowest, Query<T> query) {
        try {
            return selectOnce(lowest, query);
        } catch (ConnectException e) {
            if (!(e instanceof UnavailableException)) {
                requireSameStatement(); // A view may lose a column between two pages.
            }
            throw e;
        }
    }

    private <T> T selectOnce(@Nullable PollCursor lowest, Query<T> query) {
        UserStatement statement = polled.statement();
        return session.read("read " + id, () -> {
            Connection connection = session.connection();
            if (statement == null) {
                return session.rows().checked(List.of(polled.table()), () -> query.run(connection, FromClause.of(id)));
            }
            connection.setCatalog(id.db());
            return query.run(
                    connection, statement.rowset(polled.type().lastValueBelow(lowest == null ? null : lowest.value())));
        });
    }

    /** Reads the chunk's groups again, since the chunk has aggregated only their changed rows. */
    private KeyLookupResult withWholeGroups(Chunk chunk, Connection connection, FromClause from) throws SQLException {
        requireDistinctKeys(chunk.rows());
        List<RowKey> keys = chunk.rows().stream()
                .map(row -> Objects.requireNonNull(row.key()))
                .toList();
        return new KeyedReader(connection, polled.table(), from).byKeys(keys, pageBytes);
    }

    private void requireDistinctKeys(List<RowImage> rows) {
        Set<@Nullable RowKey> keys = new HashSet<>();
        for (RowImage row : rows) {
            if (!keys.add(row.key())) {
                UserStatement statement = Objects.requireNonNull(polled.statement());
                throw new SettingException(
                        statement.keySetting(),
                        statement.subject() + " gives several rows with the key " + row.key()
                                + ". Add the columns that tell" + " them apart, or group them into one.");
            }
        }
    }

    private interface Query<T> {
        T run(Connection connection, FromClause from) throws SQLException;
    }
}
