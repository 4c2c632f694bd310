package dev.millrace.core;

import static dev.millrace.core.SeqStampTest.received;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.errors.DataException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SweepTest {
    @ParameterizedTest
    @CsvSource({"0, 1", "1700000000000000000, 3", "9223372036854775807, 2147483647"})
    void comesBackFromItsHeader(long below, int partitions) {
        Sweep sweep = new Sweep(below, partitions);
        assertThat(Sweep.of(received(sweep::addTo))).isEqualTo(sweep);
    }

    @Test
    void aCauseComesBackFromItsHeader() {
        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            SweepCause cause = new SweepCause(
                    SweepCause.Kind.values()[random.nextInt(SweepCause.Kind.values().length)],
                    text(random),
                    text(random),
                    random.nextLong(),
                    random.longs(random.nextInt(5))
                            .mapToObj(first -> new SweepCause.OffsetRange(first, first + 1))
                            .toList());
            assertThat(SweepCause.of(received(cause::addTo))).isEqualTo(cause);
        }
    }

    @Test
    void theCauseOfVersionOneOpensAndAMarkerWithoutOneCountsAsAPass() {
        assertThat(SweepCause.of(
                        received(headers -> headers.addString(HeaderNames.SWEEP_CAUSE, "1/PASS/a+b/c%2Fd/5/0/7"))))
                .isEqualTo(new SweepCause(
                        SweepCause.Kind.PASS, "a b", "c/d", 5, List.of(new SweepCause.OffsetRange(0, 7))));
        assertThat(SweepCause.of(received(new Sweep(1, 1)::addTo))).isEqualTo(SweepCause.UNKNOWN);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "2/PASS/a/b/0", "1/OTHER/a/b/0", "1/PASS/a/b/0/1", "1/PASS/%/b/0", "1/PASS/a/b/x"})
    void refusesADamagedCause(String header) {
        assertThatThrownBy(() -> SweepCause.of(received(headers -> headers.addString(HeaderNames.SWEEP_CAUSE, header))))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(HeaderNames.SWEEP_CAUSE);
    }

    private static String text(Random random) {
        return random.ints(random.nextInt(9), 0, 7)
                .mapToObj(i -> "a/%+ é\n".substring(i, i + 1))
                .collect(Collectors.joining());
    }

    @Test
    void markersAndHeartbeatsAreSignalsAndRowsAreNot() {
        SinkRecord heartbeat = received(headers -> headers.addString(HeaderNames.HEARTBEAT, "1"));
        SinkRecord row = received(headers -> headers.addString(HeaderNames.SEQ, "1"));
        assertThat(List.of(received(new Sweep(1, 1)::addTo), heartbeat, row))
                .map(HeaderNames::isSignal)
                .containsExactly(true, true, false);
        assertThat(Sweep.of(heartbeat)).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "2/1/1", "1/1", "1/-1/1", "1/1/1/1", "1/9223372036854775808/1", "1/1/2147483648"})
    void refusesADamagedHeader(String header) {
        assertThatThrownBy(() -> Sweep.of(received(headers -> headers.addString(HeaderNames.SWEEP, header))))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(HeaderNames.SWEEP);
    }

    @Test
    void exactlyOneMarkerSpeaksForEachPartition() {
        for (int markers = 1; markers < 6; markers++) {
            Sweep sweep = new Sweep(1, markers);
            for (int partition = 0; partition < 10; partition++) {
                int ofDocument = partition;
                assertThat(IntStream.range(0, markers).filter(marker -> sweep.covers(marker, ofDocument)))
                        .containsExactly(partition < markers ? partition : 0);
            }
        }
    }
}
