package dev.millrace.testbed;

import static dev.millrace.testbed.TestbedException.attempt;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * Polls for a condition. An exception from the condition ends the wait at once.
 *
 * @param patience how long the condition may take to come true
 * @param steady how long it must then stay true
 * @param interval the pause between two looks
 * @param watched connectors whose failure ends the wait
 */
public record Wait(Duration patience, Duration steady, Duration interval, List<Connector> watched) {
    private static final Duration CHECKUP_INTERVAL = Duration.ofMillis(900);

    public static Wait upTo(Duration patience) {
        return new Wait(patience, Duration.ZERO, Duration.ofMillis(200), List.of());
    }

    public Wait steadyFor(Duration time) {
        return new Wait(patience, time, interval, watched);
    }

    public Wait every(Duration pause) {
        return new Wait(patience, steady, pause, watched);
    }

    public Wait watching(Connector... connectors) {
        return new Wait(patience, steady, interval, List.of(connectors));
    }

    public void until(String goal, BooleanSupplier reached) {
        untilNoProblem(() -> reached.getAsBoolean() ? Optional.empty() : Optional.of("waiting until " + goal));
    }

    /** Waits until {@code problem} finds none, and otherwise fails with the last that it found. */
    public void untilNoProblem(Supplier<Optional<String>> problem) {
        Instant deadline = Instant.now().plus(patience);
        Instant rightSince = null;
        Instant nextCheckup = Instant.now().plus(CHECKUP_INTERVAL);
        while (true) {
            Instant now = Instant.now();
            if (now.isAfter(nextCheckup)) {
                watched.forEach(Connector::requireHealthy);
                nextCheckup = now.plus(CHECKUP_INTERVAL);
            }
            Optional<String> found = problem.get();
            if (found.isEmpty()) {
                rightSince = rightSince == null ? now : rightSince;
                if (!now.isBefore(rightSince.plus(steady))) {
                    return;
                }
            } else if (now.isAfter(deadline)) {
                throw new TestbedException("Gave up after " + patience.toSeconds() + " s: " + found.get());
            } else {
                rightSince = null;
            }
            attempt("wait", () -> {
                Thread.sleep(interval.toMillis());
                return true;
            });
        }
    }
}
