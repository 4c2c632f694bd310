package dev.millrace.bench;

import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Wait;
import dev.millrace.testbed.Worker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** A counter that starts at zero, sampled together with the clock and the worker's processor time. */
record Trace(List<Sample> samples) {
    record Sample(long progress, double seconds, double cpuSeconds) {}

    private static final Wait WAIT =
            Wait.upTo(Duration.ofMinutes(30)).every(Duration.ofMillis(25)).steadyFor(Duration.ofSeconds(2));

    /** Runs {@code start}, and samples until the counter has reached {@code target} and come to rest. */
    static Trace of(Runnable start, LongSupplier counter, long target, Connector... connectors) {
        Worker worker = connectors[0].worker();
        List<Sample> samples = new ArrayList<>(List.of(sample(counter, worker)));
        start.run();
        WAIT.watching(connectors).until(target + " records have arrived", () -> {
            long before = samples.get(samples.size() - 1).progress();
            Sample now = sample(counter, worker);
            samples.add(now);
            return now.progress() >= target && now.progress() == before;
        });
        return new Trace(samples);
    }

    /** From the last sample that saw nothing to the first that saw {@code end}: starting up is not counted. */
    Result result(long records, long end) {
        Sample first = samples.stream()
                .filter(sample -> sample.progress() == 0)
                .reduce((a, b) -> b)
                .orElseThrow();
        Sample last = samples.stream()
                .filter(sample -> sample.progress() >= end)
                .findFirst()
                .orElseThrow();
        return new Result(records, last.seconds() - first.seconds(), last.cpuSeconds() - first.cpuSeconds());
    }

    private static Sample sample(LongSupplier counter, Worker worker) {
        return new Sample(counter.getAsLong(), System.nanoTime() / 1e9, worker.cpuSeconds());
    }
}
