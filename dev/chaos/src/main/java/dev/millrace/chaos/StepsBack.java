package dev.millrace.chaos;

import dev.millrace.testbed.TestbedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Notes where a row's counter, seen again, is lower than it was. Thread-safe. */
final class StepsBack {
    record Step(String place, String row, int from, int to) {
        @Override
        public String toString() {
            return "in the %s, counter %s went from %d to %d".formatted(place, row, from, to);
        }
    }

    private final String place;
    private final Map<String, Integer> latest = new HashMap<>();
    private final List<Step> steps = new ArrayList<>();

    StepsBack(String place) {
        this.place = place;
    }

    synchronized void see(String row, int count) {
        Integer before = latest.put(row, count);
        if (before != null && count < before) {
            steps.add(new Step(place, row, before, count));
        }
    }

    /** A watch that sees nothing would pass anything. */
    synchronized void requireRows(int count) {
        if (latest.values().stream().filter(value -> value >= 0).count() != count) {
            throw new TestbedException("The " + place + " should show " + count + " counters, but shows " + latest);
        }
    }

    synchronized List<Step> steps() {
        return List.copyOf(steps);
    }
}
