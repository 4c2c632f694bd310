package dev.millrace.source.poll;

import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.source.poll.engine.PollCursor;
import dev.millrace.source.poll.engine.TrackedRows;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The server's clock, as a tracking column shows it. A TIMESTAMP is read in UTC. Other times are those of a wall clock,
 * in the configured zone or else in the server's, and that clock is set back in autumn.
 */
record TrackingClock(
        ReadSession session, TrackingType type, @Nullable ZoneId zone, Function<String, PollCursor> cursorBefore)
        implements TrackedRows.Times {
    /** No zone's clocks are set back by more. */
    private static final long LONGEST_SHIFT_MILLIS = 2 * 3_600_000;
    /** The span of all zones, from UTC-12 to UTC+14. */
    private static final long ALL_ZONES_MILLIS = 26 * 3_600_000;

    private static final String SERVER_OFFSET =
            "SELECT TIMESTAMPDIFF(SECOND, ?, CONVERT_TZ(?, '+00:00', @@global.time_zone))";

    @Override
    public long lowestSince(long millisAgo) {
        return session.ask("read the server's clock", () -> {
            Connection connection = session.connection();
            long now = ServerInfo.clockNanos(connection) / 1_000_000;
            return type == TrackingType.TIMESTAMP
                    ? now - millisAgo
                    : lowest(now, millisAgo, at -> offsetMillis(connection, zone, at));
        });
    }

    static long lowest(long now, long millisAgo, Offsets zone) throws SQLException {
        return now - millisAgo + Math.min(zone.millisAt(now - millisAgo), zone.millisAt(now + LONGEST_SHIFT_MILLIS));
    }

    @Override
    public long zoneDoubtMillis() {
        return type == TrackingType.TIMESTAMP || zone != null ? 0 : ALL_ZONES_MILLIS;
    }

    @Override
    public PollCursor before(long millis) {
        return cursorBefore.apply(type.textOf(millis));
    }

    /** Whether the zone, or else the server's, equals UTC in both halves of the year. */
    static boolean isUtc(Connection connection, @Nullable ZoneId zone) throws SQLException {
        long now = System.currentTimeMillis();
        return offsetMillis(connection, zone, now) == 0
                && offsetMillis(connection, zone, now + 183 * TrackingType.DAY_MILLIS) == 0;
    }

    private static long offsetMillis(Connection connection, @Nullable ZoneId zone, long at) throws SQLException {
        if (zone != null) {
            return zone.getRules().getOffset(Instant.ofEpochMilli(at)).getTotalSeconds() * 1000L;
        }
        String time = TrackingType.DATETIME.textOf(at);
        return Long.parseLong(Objects.requireNonNull(Jdbc.text(connection, SERVER_OFFSET, time, time))) * 1000;
    }

    /** A zone's distance from UTC. */
    interface Offsets {
        long millisAt(long instant) throws SQLException;
    }
}
