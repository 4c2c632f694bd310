package dev.millrace.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReportTest {
    private final Report report = new Report();
    private final Race.Entry ours = entry("Millrace");
    private final Race.Entry theirs = entry("Debezium");

    @Test
    void aRunLastsFromJustBeforeItsFirstRecordToItsLast() {
        Trace trace = new Trace(new Trace.Sample(0, 0, cpu(0)));
        trace.add(new Trace.Sample(0, 5, cpu(3)));
        trace.add(new Trace.Sample(100, 6, cpu(4)));
        trace.add(new Trace.Sample(110, 7, cpu(6)));
        trace.add(new Trace.Sample(110, 10, cpu(7)));

        assertThat(trace.result(100)).isEqualTo(new Result(100, 2, cpu(3)));
        assertThat(trace.secondsAtRest()).isEqualTo(3);
    }

    @Test
    void tellsDelaysByTheirPercentiles() {
        Delays delays = new Delays();
        LongStream.rangeClosed(1, 200).forEach(millis -> delays.add((201 - millis) * 1_000_000));

        assertThat(delays).hasToString("median 100.0 ms, 99% within 198 ms, worst 200 ms of 200");
    }

    @Test
    void comparesTheFastestRuns() {
        report.add(ours, new Result(1_000_000, 4, cpu(5)));
        report.add(ours, new Result(1_000_000, 5, cpu(4)));
        report.add(theirs, new Result(500_000, 5, cpu(10)));
        report.compare(ours, theirs);

        assertThat(report.text().replaceAll(" +", " "))
                .contains("Millrace | 250,000 | 5.0 | 10.0 |", "Debezium | 100,000 | 20.0 |", "| 2.50x | 0.25x |");
        assertThat(Chart.draw(report.ratios()))
                .contains("load, against Debezium", "width=\"360.0\"", "M644.0 ", "2.50x");
    }

    @Test
    void hasNoRatioToAnEntryThatWasLeftOut() {
        report.add(ours, new Result(1_000_000, 4, cpu(5)));
        report.compare(ours, theirs);

        assertThat(report.ratios()).isEmpty();
    }

    private static Cpu cpu(double worker) {
        return new Cpu(worker, 2 * worker, 0, 0);
    }

    private static Race.Entry entry(String who) {
        return new Race.Entry("load", who, Contender.MILLRACE, run -> new Result(1, 1, cpu(1)));
    }
}
