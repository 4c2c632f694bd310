package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.sql.ColumnClause;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.MissingTableLookup;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The questions that {@link SchemaTracker} asks of the server. The simulation answers them from a model. */
interface SchemaLookup extends MissingTableLookup {
    /** Describes each table as it is now, including all DDL that the stream has passed. */
    Map<TableId, InspectedTable> inspect(Collection<TableId> tables) throws SQLException;

    /** Looks for DDL from the stream's position to the binlog's present end, and returns that end. */
    BinlogPoint lookAhead() throws IOException, SQLException;

    /** Returns the end of the last DDL found so far that may change the table's schema. */
    BinlogPoint lastDdl(TableId table);

    /** Returns the clauses of the table's DDL found so far after this point, or empty if some DDL does more. */
    default Optional<List<ColumnClause>> clausesAfter(TableId table, BinlogPoint here) {
        return lastDdl(table).isAfter(here) ? Optional.empty() : Optional.of(List.of());
    }

    /**
     * A table as the server has it now.
     *
     * @param probe says LOCKED only if the lock may hide DDL that the stream has passed
     * @param table null if its definition cannot be read
     */
    record InspectedTable(TableProbe probe, @Nullable CapturedTable table) {}
}
