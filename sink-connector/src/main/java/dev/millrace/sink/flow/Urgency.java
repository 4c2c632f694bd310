package dev.millrace.sink.flow;

/** How urgent a record is, which {@link AdaptiveBatchSize} goes by. */
public enum Urgency {
    /** A row that the source read from its table. */
    LOADED,
    /** A change that was committed a moment ago. */
    FRESH,
    /** An older change, or one of unknown age. */
    LATE;

    /** The limit is over a second, since the binlog may give times in whole seconds. */
    private static final long FRESH_MILLIS = 2_000;

    public static Urgency of(boolean loaded, long ageMillis) {
        if (loaded) {
            return LOADED;
        }
        return ageMillis < FRESH_MILLIS ? FRESH : LATE;
    }
}
