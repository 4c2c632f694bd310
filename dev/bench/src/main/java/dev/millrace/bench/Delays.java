package dev.millrace.bench;

import static dev.millrace.testbed.TestbedException.attempt;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Measured waits. */
final class Delays {
    private final List<Long> nanos = new ArrayList<>();

    static void pause(Duration time) {
        attempt("wait", () -> {
            TimeUnit.NANOSECONDS.sleep(time.toNanos());
            return true;
        });
    }

    void add(long delayNanos) {
        nanos.add(delayNanos);
    }

    int count() {
        return nanos.size();
    }

    /** The shortest wait that this many in a hundred did not exceed. */
    double millisAt(int percent) {
        List<Long> sorted = nanos.stream().sorted().toList();
        return sorted.get((sorted.size() * percent + 99) / 100 - 1) / 1e6;
    }

    @Override
    public String toString() {
        return Report.format(
                "median %.1f ms, 99%% within %.0f ms, worst %.0f ms of %d",
                millisAt(50), millisAt(99), millisAt(100), nanos.size());
    }
}
