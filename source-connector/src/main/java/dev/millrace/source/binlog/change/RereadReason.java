package dev.millrace.source.binlog.change;

/** Why rows are read from a table instead of from the binlog. Offsets store these names. */
public enum RereadReason {
    FIRST_LOAD(Kind.PROMPT, "it has not been loaded before"),
    REQUESTED(Kind.PROMPT, "the reread settings ask for it"),
    DEFINITION_CHANGED(Kind.PROMPT, "its definition or its settings changed"),
    JOIN(Kind.PROMPT, "rows that they are joined from changed"),
    FAILOVER(Kind.PROMPT, "another server took over, and may lack changes that were sent"),
    REPARTITIONED(Kind.PROMPT, "its topic has more partitions, so a row's records may arrive out of order"),
    POSITION_LOST(Kind.GAP, "the server no longer has the binlog from the stored position"),
    LAYOUT_IN_DOUBT(Kind.GAP, "it was altered again before its events were read"),
    LEFT_OUT(Kind.GAP, "it was left out while it could not be read"),
    INCIDENT(Kind.GAP, "the server logged that it lost events"),
    BINLOG_INCOMPLETE(Kind.GAP, "the server's settings kept changes out of its binlog"),
    PARTIAL_ROW(Kind.RECURRING_GAP, "an event holds only part of a row"),
    STATEMENT(Kind.RECURRING_GAP, "a change was logged as a statement, not as rows"),
    STATEMENT_ELSEWHERE(
            Kind.RECURRING_GAP, "a write to another table was logged as a statement, and may have reached it"),
    CASCADE(Kind.RECURRING_GAP, "a foreign key changed rows that the server does not log"),
    XA(Kind.RECURRING_GAP, "an XA transaction was prepared before this run, or was too large to hold"),
    NO_PATH_TO_ROOT(Kind.RECURRING, "a table changed from which no equality leads to its key"),
    ROLLBACK(Kind.RECURRING, "logged rows were rolled back"),
    EMBEDDED_TABLE_EMPTIED(Kind.RECURRING, "a table that it joins was truncated"),
    UNLOGGED_RESTORE(Kind.RECURRING, "it was created or filled without a logged statement"),
    TOO_MANY_KEYS(Kind.RECURRING, "too many of its keys were waiting to be read");

    private final Kind kind;
    private final String explanation;

    RereadReason(Kind kind, String explanation) {
        this.kind = kind;
        this.explanation = explanation;
    }

    /** Whether some changes get no record of their own, so that only their outcome reaches Kafka. */
    public boolean isGap() {
        return kind == Kind.GAP || kind == Kind.RECURRING_GAP;
    }

    /** Whether ordinary traffic can cause this reason repeatedly, so that its passes must be spaced out. */
    public boolean recurs() {
        return kind == Kind.RECURRING || kind == Kind.RECURRING_GAP;
    }

    /** Whether the rows have most likely not changed, so that the rest between its passes may grow. */
    public boolean isUnlikely() {
        return this == STATEMENT_ELSEWHERE;
    }

    /** Whether the server may not be the one whose rows the index holds. */
    public boolean doubtsServer() {
        return this == POSITION_LOST || this == FAILOVER;
    }

    public String explanation() {
        return explanation;
    }

    private enum Kind {
        PROMPT,
        GAP,
        RECURRING,
        RECURRING_GAP
    }
}
