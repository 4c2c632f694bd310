package dev.millrace.source.binlog.cascade;

import dev.millrace.source.binlog.change.Barrier;
import dev.millrace.source.binlog.protocol.LogPoint;
import dev.millrace.source.document.Joins;
import dev.millrace.source.mysql.connection.LogEnd;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.Catalog;
import dev.millrace.source.mysql.table.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stream that {@link Cascades} works for. */
public interface Host {
    Connection sql() throws SQLException;

    /** A further connection to the same server, for the caller to close. */
    Connection connect() throws SQLException;

    Catalog catalog();

    /** Any tables, as they are now. */
    Map<TableId, Table> describe(Collection<TableId> tables) throws SQLException;

    /** The name as the stream spells it. */
    TableId spell(TableId written);

    Set<TableId> captured();

    boolean isCaptured(TableId table);

    /** Null while it is in doubt. */
    @Nullable
    Table layout(TableId captured);

    Joins joins();

    LogPoint transactionStart();

    Barrier barrier();

    default LogPoint logEnd() throws SQLException {
        return LogPoint.of(LogEnd.of(sql(), barrier().server()));
    }
}
