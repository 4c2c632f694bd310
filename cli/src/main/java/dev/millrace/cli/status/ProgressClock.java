package dev.millrace.cli.status;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** Works out the time left from how work has advanced since it was first seen. */
final class ProgressClock {
    private final LongSupplier nanos;
    private final Map<String, Sighting> firsts = new HashMap<>();

    private record Sighting(long nanos, long done) {}

    ProgressClock(LongSupplier nanos) {
        this.nanos = nanos;
    }

    Progress note(String kind, String name, long done, long estimate) {
        Sighting now = new Sighting(nanos.getAsLong(), done);
        Sighting first = firsts.merge(kind + " " + name, now, (old, unused) -> old.done <= done ? old : now);
        double seconds = (now.nanos - first.nanos) / 1e9;
        // Beyond the estimate, there is no telling how much is left.
        boolean isKnown = done > first.done && estimate > done;
        Long left = isKnown ? Long.valueOf((long) Math.ceil((estimate - done) * seconds / (done - first.done))) : null;
        return new Progress(kind, name, done, Math.max(done, estimate), left);
    }

    /** Whether the work has advanced since it was first seen. */
    boolean hasAdvanced(Progress progress) {
        Sighting first = firsts.get(progress.kind() + " " + progress.name());
        return first != null && progress.done() > first.done;
    }
}
