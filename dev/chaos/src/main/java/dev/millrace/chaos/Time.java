package dev.millrace.chaos;

import static dev.millrace.testbed.TestbedException.attempt;

import dev.millrace.testbed.TestbedException;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Pauses, and patience with servers that another fault has taken away. */
final class Time {
    /** For what must come in the end, however busy the machine is. */
    static final Wait LONG = Wait.upTo(Duration.ofMinutes(4)).every(Duration.ofMillis(500));

    private Time() {}

    static void pass(Duration time) {
        attempt("pause", () -> {
            Thread.sleep(time.toMillis());
            return true;
        });
    }

    static void insist(Runnable action) {
        LONG.untilNoProblem(() -> refusal(action));
    }

    /** A server that does not answer counts as a no. */
    static boolean isSo(BooleanSupplier question) {
        try {
            return question.getAsBoolean();
        } catch (TestbedException e) {
            return false;
        }
    }

    static Optional<String> refusal(Runnable action) {
        try {
            action.run();
            return Optional.empty();
        } catch (TestbedException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }
}
