package dev.millrace.source;

/** The values of {@code snapshot.mode}, under Debezium's names. */
enum SnapshotMode {
    INITIAL,
    NO_DATA,
    INITIAL_ONLY
}
