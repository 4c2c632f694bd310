package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.connection.TableId;

/** The table is gone, or no longer has the schema by which it was to be read. */
public final class SchemaChangedException extends Exception {
    private final transient TableId table;

    SchemaChangedException(TableId table) {
        super("The definition of " + table + " has changed.");
        this.table = table;
    }

    public TableId table() {
        return table;
    }
}
