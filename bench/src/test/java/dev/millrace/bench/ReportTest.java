package dev.millrace.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.bench.Options.Stage;
import dev.millrace.bench.Trace.Sample;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
    @Test
    void aRunLastsFromJustBeforeItsFirstRecordToItsLastChange() {
        Trace trace = new Trace(List.of(
                new Sample(0, 0, 0),
                new Sample(0, 5, 3),
                new Sample(100, 6, 4),
                new Sample(110, 7, 6),
                new Sample(111, 9, 7)));

        assertThat(trace.result(100, 110)).isEqualTo(new Result(100, 2, 3));
    }

    @Test
    void measuresTheJoinedLoadAgainstThePlainOne() {
        Report report = new Report();
        report.add(Stage.LOAD, Contender.MILLRACE, 1, new Result(1_000_000, 4, 5));
        report.add(Stage.JOIN, Contender.MILLRACE, 1, new Result(700_000, 7, 7));

        assertThat(report.table().replaceAll(" +", " ")).contains("to plain load | 0.40x | 2.00x |");
    }

    @Test
    void tellsDelaysByTheirMedianAndTheLongest() {
        Delays delays = new Delays();
        List.of(90_000_000L, 2_000_000L, 7_000_000L).forEach(delays::add);

        assertThat(delays).hasToString("median 7 ms, worst 90 ms of 3");
    }

    @Test
    void comparesTheFastestRunsWithoutTheWarmUp() {
        Report report = new Report();
        report.add(Stage.LOAD, Contender.MILLRACE, 0, new Result(1_000_000, 1, 1));
        report.add(Stage.LOAD, Contender.MILLRACE, 1, new Result(1_000_000, 4, 5));
        report.add(Stage.LOAD, Contender.MILLRACE, 2, new Result(1_000_000, 5, 4));
        report.add(Stage.LOAD, Contender.DEBEZIUM, 1, new Result(1_000_000, 10, 20));

        assertThat(report.table().replaceAll(" +", " "))
                .contains("Millrace | 250,000 | 5.0 |", "3.7.1 | 100,000 | 20.0 |", "ratio | 2.50x | 0.25x |");
    }
}
