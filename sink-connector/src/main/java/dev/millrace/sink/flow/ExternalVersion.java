package dev.millrace.sink.flow;

/** The version that an action is sent with, and the rule for the version that the index already holds. */
public record ExternalVersion(Rule rule, long number) {
    public static final ExternalVersion NONE = new ExternalVersion(Rule.ANY, 0);

    private static final long CLOCK_SKEW_MILLIS = 60_000;

    public enum Rule {
        /** The last action to arrive wins. */
        ANY,
        /** The number is a seq, and the document must come from an earlier record, so a replay changes nothing. */
        LOWER,
        /** The document's version must be lower than the number, or equal to it. */
        NOT_HIGHER,
        /** The number is a seq of a lower run that is still alive. The action replaces whatever is there. */
        OVERRIDE
    }

    public boolean isNone() {
        return rule == Rule.ANY;
    }

    public boolean isSeq() {
        return rule == Rule.LOWER || rule == Rule.OVERRIDE;
    }

    /** Whether an action with this version should replace the document. */
    boolean beats(StoredDocument copy) {
        return rule == Rule.LOWER ? !isOlderThan(copy) && number != copy.seq() : !isOlderThan(copy);
    }

    /** A seq is compared with the one in the document, since any program can raise a document's version. */
    public boolean isOlderThan(StoredDocument copy) {
        return isOlderThan(isSeq() ? copy.seq() : copy.version());
    }

    public boolean isOlderThan(long other) {
        return switch (rule) {
            case ANY, OVERRIDE -> false;
            case NOT_HIGHER -> number < other;
            // A seq from the future was counted by a clock that has since been set right, and so is not a later one.
            case LOWER -> number < other && (isFromTheFuture(number) || !isFromTheFuture(other));
        };
    }

    private static boolean isFromTheFuture(long seq) {
        return seq / 1_000_000 > System.currentTimeMillis() + CLOCK_SKEW_MILLIS;
    }
}
