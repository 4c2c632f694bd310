package dev.millrace.source.mysql.sql;

/** The most that a DDL statement can do to the rows that a table already holds. */
public enum DdlEffect {
    /** Rows and columns stay as they are. Unique indexes and constraints may come and go. */
    NONE,
    /** The table is created if there is none, and otherwise nothing happens. */
    CREATES_IF_ABSENT,
    /** Rows stay as they are, except for what the statement's {@link ColumnClause}s do to them. */
    ALTERS_COLUMNS,
    ANY
}
