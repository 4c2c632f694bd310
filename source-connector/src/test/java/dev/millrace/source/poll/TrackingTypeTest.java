package dev.millrace.source.poll;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrackingTypeTest {
    private static final long MINUTE = 60_000;

    @Test
    void keepsTheServersOrderOfTimesThoughNoCalendarHasThem() {
        Random random = new Random(1);
        List<BigDecimal> values = Stream.generate(() -> "%04d-%02d-%02dT%02d:00:%02d.%06d"
                        .formatted(
                                random.nextInt(2) * 2023,
                                random.nextInt(13),
                                random.nextInt(32),
                                random.nextInt(24),
                                random.nextInt(60),
                                random.nextInt(1_000_000)))
                .limit(20_000)
                .sorted()
                .map(TrackingType.DATETIME::read)
                .toList();

        assertThat(values).isSorted();
    }

    @Test
    void aZoneInTheTextDoesNotMoveAValue() {
        assertThat(Stream.of("2024-10-27 02:30:00", "2024-10-27T02:30:00Z", "2024-10-27T02:30:00+02:00")
                        .map(TrackingType.DATETIME::read))
                .containsOnly(
                        BigDecimal.valueOf(Instant.parse("2024-10-27T02:30:00Z").toEpochMilli()));
    }

    @Test
    void theLastValueLiesBelowTheCursorAndBeginsAsLogstashs() {
        assertThat(TrackingType.TIMESTAMP.lastValueBelow(TrackingType.TIMESTAMP.read("2024-01-01T00:00:00.5Z")))
                .isEqualTo("2023-12-31 23:59:59");
        assertThat(TrackingType.DATE.lastValueBelow(null)).isEqualTo("1970-01-01 00:00:00");
        assertThat(TrackingType.NUMBER.lastValueBelow(BigDecimal.TEN)).isEqualTo(BigDecimal.valueOf(9));
        assertThat(TrackingType.NUMBER.lastValueBelow(null)).isEqualTo(BigDecimal.ZERO);
    }

    @ParameterizedTest
    @CsvSource({
        "Europe/Berlin, 2024-10-27T01:00:00Z",
        "Europe/Berlin, 2024-03-31T01:00:00Z",
        "Antarctica/Troll, 2024-10-27T01:00:00Z"
    })
    void noWallClockShowsLessThanItsLowestAroundAChangeOfDaylightSaving(ZoneId zone, Instant change)
            throws SQLException {
        TrackingClock.Offsets offsets =
                at -> zone.getRules().getOffset(Instant.ofEpochMilli(at)).getTotalSeconds() * 1000L;
        long end = change.toEpochMilli() + 240 * MINUTE;
        for (long now = end - 480 * MINUTE; now < end; now += MINUTE) {
            long lowest = TrackingClock.lowest(now, 5 * MINUTE, offsets);
            for (long at = now - 5 * MINUTE; at < end; at += MINUTE) {
                assertThat(at + offsets.millisAt(at)).isGreaterThanOrEqualTo(lowest);
            }
        }
        assertThat(TrackingClock.lowest(end, 5 * MINUTE, offsets)).isEqualTo(end - 5 * MINUTE + offsets.millisAt(end));
    }
}
