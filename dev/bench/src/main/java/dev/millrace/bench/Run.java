package dev.millrace.bench;

import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Wait;
import dev.millrace.testbed.Worker;
import java.time.Duration;
import java.util.function.Supplier;

/** One run of one entry. Its name is fit for a connector, a topic and a file. */
record Run(Rig rig, String name, boolean warmUp) {
    static final Duration PATIENCE = Duration.ofMinutes(30);
    private static final double SECONDS_OF_REST = 0.5;

    /** What a run is timed by. */
    interface Gauge {
        /** From zero. */
        long progress();

        /** Asked only once the progress rests, so it may be slow to answer. */
        boolean isComplete();

        Duration interval();
    }

    /** Runs {@code start} and times the work to its end. A warm-up may end sooner. */
    Result time(Runnable start, Gauge gauge, long records, Connector... connectors) {
        Worker worker = connectors[0].worker();
        Supplier<Trace.Sample> sample =
                () -> new Trace.Sample(gauge.progress(), System.nanoTime() / 1e9, rig.cpu(worker.cpuSeconds()));
        Supplier<Result> work = () -> {
            Trace trace = new Trace(sample.get());
            start.run();
            Wait.upTo(PATIENCE).every(gauge.interval()).watching(connectors).until(name + " is complete", () -> {
                trace.add(sample.get());
                return isOver(trace.secondsRunning())
                        || (trace.secondsAtRest() > SECONDS_OF_REST && gauge.isComplete());
            });
            return trace.result(isOver(trace.secondsRunning()) ? trace.progress() : records);
        };
        return warmUp ? work.get() : rig.observe(worker, name, work);
    }

    boolean isOver(double secondsRunning) {
        return warmUp && secondsRunning > rig.options().warmUp().toSeconds();
    }
}
