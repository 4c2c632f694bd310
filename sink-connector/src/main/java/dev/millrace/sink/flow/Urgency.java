package dev.millrace.sink.flow;

/** Whether anyone waits for a record. */
public enum Urgency {
    /** A row that the source read from its table. */
    LOADED,
    /** A change that was committed a moment ago. */
    FRESH,
    /** An older change, or one of unknown age. */
    LATE;

    /** A binlog's times may be cut to the second. */
    private static final long FRESH_MILLIS = 2_000;

    public static Urgency of(boolean loaded, long ageMillis) {
        if (loaded) {
            return LOADED;
        }
        return ageMillis < FRESH_MILLIS ? FRESH : LATE;
    }
}
