package dev.millrace.source.mysql.sql;

/** The most that a DDL statement can do to the rows that a table already holds. */
public enum DdlEffect {
    /** Rows and columns stay as they are. Unique indexes and constraints may come and go. */
    NONE,
    /** Rows stay as they are, except for new columns that are NULL in every old row. */
    ADDS_NULL_COLUMNS,
    ANY
}
