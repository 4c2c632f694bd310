package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits for what happens elsewhere. An interrupt ends the wait with a {@link CommandException}. */
public final class Waiting {
    private static final Duration STEP = Duration.ofMillis(100);

    private Waiting() {}

    /** Whether the condition came true in time. */
    public static boolean upTo(Duration limit, BooleanSupplier condition) {
        long deadline = System.nanoTime() + limit.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            pause(STEP);
        }
        return true;
    }

    /** The time since a reading of {@link System#nanoTime}. */
    public static Duration since(long nanos) {
        return Duration.ofNanos(System.nanoTime() - nanos);
    }

    public static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandException("Interrupted.", e);
        }
    }
}
