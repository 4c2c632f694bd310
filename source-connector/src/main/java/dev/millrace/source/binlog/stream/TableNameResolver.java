package dev.millrace.source.binlog.stream;

import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.TableCatalog;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Spells each table's name as the catalog does, on servers where letter case does not matter. */
final class TableNameResolver {
    private final BinlogConnections upstream;
    private final TableCatalog catalog;
    private final Map<TableId, TableId> byFolded = new HashMap<>();

    TableNameResolver(BinlogConnections upstream, TableCatalog catalog) {
        this.upstream = upstream;
        this.catalog = catalog;
    }

    /** Every table that the server has now. */
    List<TableId> list() throws SQLException {
        List<TableId> tables = catalog.tables(upstream.sql());
        if (upstream.server().foldsNames()) {
            tables.forEach(table -> byFolded.put(upstream.server().fold(table), table));
        }
        return tables;
    }

    TableId of(TableId written) {
        TableId folded = upstream.server().fold(written);
        return byFolded.getOrDefault(folded, folded);
    }

    /** For names in DDL, which may be new. */
    List<TableId> ofNew(List<TableId> written) throws SQLException {
        if (upstream.server().foldsNames()
                && !written.stream().map(upstream.server()::fold).allMatch(byFolded::containsKey)) {
            list();
        }
        return written.stream().map(this::of).toList();
    }
}
