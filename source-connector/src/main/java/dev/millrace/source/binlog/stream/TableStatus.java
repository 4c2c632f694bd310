package dev.millrace.source.binlog.stream;

import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.table.Table;
import org.jspecify.annotations.Nullable;

/**
 * A table as the server has it now.
 *
 * @param probe says LOCKED only if the lock may hide DDL that the stream has passed
 * @param table null if its definition cannot be read
 */
record TableStatus(TableProbe probe, @Nullable Table table) {
    static TableStatus of(Table table, TableAccess access) {
        return new TableStatus(new TableProbe(table.id(), access, true), table);
    }
}
