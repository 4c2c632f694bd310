package dev.millrace.source.binlog.stream;

import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.table.CapturedTable;
import org.jspecify.annotations.Nullable;

/**
 * A table as the server has it now.
 *
 * @param probe says LOCKED only if the lock may hide DDL that the stream has passed
 * @param table null if its definition cannot be read
 */
record InspectedTable(TableProbe probe, @Nullable CapturedTable table) {
    static InspectedTable of(CapturedTable table, TableAccess access) {
        return new InspectedTable(new TableProbe(table.id(), access, true), table);
    }
}
