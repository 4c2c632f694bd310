package dev.millrace.chaos;

import java.util.Locale;

/** Whether the workers have exactly-once support for sources. */
enum Mode {
    DEFAULT,
    EXACTLY_ONCE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
