package dev.millrace.source.binlog.stream;

import dev.millrace.source.document.DocumentTracker;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Knows which tables the stream follows and how the catalog spells their names, and holds their trackers. */
final class CapturedTables {
    final SchemaTracker schemas;
    final DocumentTracker documents;
    private final BinlogConnections connections;
    private final Map<TableId, TableId> byFoldedName = new HashMap<>();

    CapturedTables(BinlogConnections connections, SchemaTracker schemas, DocumentTracker documents) {
        this.connections = connections;
        this.schemas = schemas;
        this.documents = documents;
    }

    boolean captures(TableId table) {
        return connections.settings.follows(table);
    }

    boolean emits(TableId table) {
        return connections.settings.emits(table);
    }

    /** An update that moves a row behind the cursor of a pass must send it, or the sweep would delete its document. */
    boolean skipsUnchangedRowsOf(CapturedTable table) {
        return connections.settings.skipsUnchanged() && table.showsPagingOrder();
    }

    /** Lists the captured tables that the server has now, and learns the spelling of all its tables. */
    List<TableId> list() throws SQLException {
        List<TableId> all = connections.catalog().tables(connections.sql());
        if (connections.server().foldsNames()) {
            all.forEach(table -> byFoldedName.put(connections.server().fold(table), table));
        }
        return all.stream().filter(this::captures).toList();
    }

    /** Returns the catalog's spelling, which can differ on a server that ignores letter case. */
    TableId spell(TableId written) {
        TableId folded = connections.server().fold(written);
        return byFoldedName.getOrDefault(folded, folded);
    }

    /** Spells names that may be new, such as those in DDL. */
    List<TableId> spellNew(List<TableId> written) throws SQLException {
        if (connections.server().foldsNames()
                && !written.stream().map(connections.server()::fold).allMatch(byFoldedName::containsKey)) {
            list();
        }
        return written.stream().map(this::spell).toList();
    }
}
