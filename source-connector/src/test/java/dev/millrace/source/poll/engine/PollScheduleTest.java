package dev.millrace.source.poll.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PollScheduleTest {
    @ParameterizedTest
    @CsvSource({
        "* * * * *, 2024-03-30T12:01:00Z",
        "'  */15   *  * * * *\r\n', 2024-03-30T12:00:15Z",
        "0 6 * * mon, 2024-04-01T06:00:00Z",
        "0 6 * * * europe/berlin, 2024-03-31T04:00:00Z",
        "0 0 6 * * * +08:00, 2024-03-30T22:00:00Z"
    })
    void waitsUntilJustAfterTheNextTime(String cron, Instant next) {
        Instant now = Instant.parse("2024-03-30T12:00:00.001Z");

        assertThat(now.plusMillis(PollSchedule.cron(cron).millisUntilNext(now))).isEqualTo(next.plusMillis(1));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "hourly",
                "UTC",
                "* * * *",
                "61 * * * *",
                "0 0 30 2 *",
                "0 6 * * * Mars/Olympus",
                "0 6 * * * +99:00"
            })
    void refusesWhatNamesNoTime(String cron) {
        assertThatIllegalArgumentException().isThrownBy(() -> PollSchedule.cron(cron));
    }
}
