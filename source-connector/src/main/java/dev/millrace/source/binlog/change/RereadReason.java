package dev.millrace.source.binlog.change;

/** Why rows are read from a table instead of from the log. */
public enum RereadReason {
    FIRST_LOAD(Sort.PROMPT, "it has not been loaded before"),
    REQUESTED(Sort.PROMPT, "the reread settings ask for it"),
    DEFINITION_CHANGED(Sort.PROMPT, "its definition or its settings changed"),
    JOIN(Sort.PROMPT, "rows that they are joined from changed"),
    FAILOVER(Sort.PROMPT, "another server took over, and may lack changes that were sent"),
    REPARTITIONED(Sort.PROMPT, "its topic has more partitions, so a row's records may arrive out of order"),
    POSITION_LOST(Sort.GAP, "the server no longer has the binlog from the stored position"),
    LAYOUT_IN_DOUBT(Sort.GAP, "it was altered again before its events were read"),
    LEFT_OUT(Sort.GAP, "it was left out while it could not be read"),
    INCIDENT(Sort.GAP, "the server logged that it lost events"),
    BINLOG_INCOMPLETE(Sort.GAP, "the server's settings kept changes out of its binlog"),
    PARTIAL_ROW(Sort.RECURRING_GAP, "an event holds only part of a row"),
    STATEMENT(Sort.RECURRING_GAP, "a change was logged as a statement, not as rows"),
    CASCADE(Sort.RECURRING_GAP, "a foreign key changed rows that the server does not log"),
    XA(Sort.RECURRING_GAP, "an XA transaction was prepared before this run, or was too large to hold"),
    ROLLBACK(Sort.RECURRING, "logged rows were rolled back"),
    EMBEDDED_TABLE_EMPTIED(Sort.RECURRING, "a table that it embeds was truncated"),
    UNLOGGED_RESTORE(Sort.RECURRING, "it was created or filled without a logged statement"),
    TOO_MANY_KEYS(Sort.RECURRING, "too many of its keys were waiting to be read");

    private final Sort sort;
    private final String explanation;

    RereadReason(Sort sort, String explanation) {
        this.sort = sort;
        this.explanation = explanation;
    }

    /** Whether some changes get no record of their own, so that only their outcome reaches Kafka. */
    public boolean isGap() {
        return sort == Sort.GAP || sort == Sort.RECURRING_GAP;
    }

    /** Whether ordinary traffic can bring it about again and again, so that its passes must be spaced out. */
    public boolean recurs() {
        return sort == Sort.RECURRING || sort == Sort.RECURRING_GAP;
    }

    /** Whether the server may not be the one whose rows the index holds. */
    public boolean doubtsServer() {
        return this == POSITION_LOST || this == FAILOVER;
    }

    public String explanation() {
        return explanation;
    }

    private enum Sort {
        PROMPT,
        GAP,
        RECURRING,
        RECURRING_GAP
    }
}
