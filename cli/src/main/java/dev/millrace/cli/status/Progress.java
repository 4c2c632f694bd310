package dev.millrace.cli.status;

import dev.millrace.cli.console.TextLayout;
import org.jspecify.annotations.Nullable;

/**
 * How far a table's load or re-read, or an index's rebuild, has got.
 *
 * @param expected an estimate, and never less than {@code done}
 * @param secondsLeft null until it has been seen to advance
 */
record Progress(
        String kind,
        String name,
        long done,
        long expected,
        @Nullable Long secondsLeft) {
    static final String LOAD = "load";

    /** The binlog source reads a table again only because search may be wrong. */
    static final String REREAD = "re-read";

    /** A source that polls makes these as a matter of routine. */
    static final String PASS = "pass";

    private static final int BAR_LENGTH = 20;

    /** It never shows as full, since it would then have ended. */
    String describe() {
        int percent = (int) Math.min(99, 100 * done / Math.max(1, expected));
        int filled = percent * BAR_LENGTH / 100;
        return "[" + "#".repeat(filled) + "-".repeat(BAR_LENGTH - filled) + "] " + percent + "% " + kind + " of " + name
                + ", "
                + TextLayout.number(done) + " of ~" + TextLayout.count(expected, "row")
                + (secondsLeft == null ? "" : ", about " + TextLayout.time(secondsLeft) + " left");
    }
}
