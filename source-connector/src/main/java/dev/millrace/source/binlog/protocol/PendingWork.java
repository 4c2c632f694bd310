package dev.millrace.source.binlog.protocol;

/**
 * Work that earlier events have left for later. It is stored with the position, so it outlives connections and tasks.
 *
 * @param cascadeCheck whether changes were judged by foreign keys that DDL further on may have altered since
 * @param pass whether the server has kept changes out of its binlog, so that all tables must be read again
 */
public record PendingWork(boolean cascadeCheck, boolean pass) {
    public static final PendingWork NONE = new PendingWork(false, false);

    public PendingWork withPass() {
        return new PendingWork(cascadeCheck, true);
    }
}
