package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Absence;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Map;

/** What {@link Layouts} needs to learn from the server. */
interface Survey extends Absence {
    /** Each of these tables as it is now, with every DDL that the stream has passed. */
    Map<TableId, TableStatus> inspect(Collection<TableId> tables) throws SQLException;

    /** Looks for DDL from the stream's position to the log's present end, and returns that end. */
    LogPoint lookAhead() throws IOException, SQLException;

    /** The end of the last DDL found so far that may change this table's layout. */
    LogPoint lastDdl(TableId table);
}
