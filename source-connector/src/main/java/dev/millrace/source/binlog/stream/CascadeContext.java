package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.document.DocumentTracker;
import dev.millrace.source.mysql.connection.BinlogEnd;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.TableCatalog;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stream that {@link CascadeTracker} works for. */
public interface CascadeContext {
    Connection sql() throws SQLException;

    /** A further connection to the same server, for the caller to close. */
    Connection connect() throws SQLException;

    TableCatalog catalog();

    /** Any tables, as they are now. */
    Map<TableId, CapturedTable> describe(Collection<TableId> tables) throws SQLException;

    /** The name as the stream spells it. */
    TableId spell(TableId written);

    Set<TableId> captured();

    boolean isCaptured(TableId table);

    /** Null while it is in doubt. */
    @Nullable
    CapturedTable layout(TableId captured);

    DocumentTracker joins();

    BinlogPoint transactionStart();

    CommitBarrier barrier();

    default BinlogPoint logEnd() throws SQLException {
        return BinlogPoint.of(BinlogEnd.of(sql(), barrier().server()));
    }
}
