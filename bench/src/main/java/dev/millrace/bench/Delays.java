package dev.millrace.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Measured waits, told by their median and the longest. */
final class Delays {
    private final List<Long> nanos = new ArrayList<>();

    void add(long delayNanos) {
        nanos.add(delayNanos);
    }

    @Override
    public String toString() {
        List<Long> sorted = nanos.stream().sorted().toList();
        return String.format(
                Locale.ROOT,
                "median %.0f ms, worst %.0f ms of %d",
                sorted.get(sorted.size() / 2) / 1e6,
                sorted.get(sorted.size() - 1) / 1e6,
                sorted.size());
    }
}
