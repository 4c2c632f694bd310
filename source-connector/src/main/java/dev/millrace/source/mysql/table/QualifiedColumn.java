package dev.millrace.source.mysql.table;

import dev.millrace.source.mysql.connection.TableId;

/** A column's full name, which prints as the settings' patterns see it. */
record QualifiedColumn(TableId table, String name) {
    @Override
    public String toString() {
        return table + "." + name;
    }
}
