package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.protocol.BinlogEvent;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.RowsDecoder;
import dev.millrace.source.mysql.table.RowsEvent;
import dev.millrace.source.mysql.table.TableMap;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decodes the rows events of captured tables. An event of any other table costs only a map lookup. */
final class RowsEventHandler {
    private static final int MAX_MAPS = 20_000;

    private final Map<Long, MappedTable> byNumber = new HashMap<>();
    private final ValueWriter out = new ValueWriter();
    private final CapturedTables tables;
    private final CascadeTracker cascades;
    private final TransactionBuffer transactions;
    private final PositionTracker positions;
    private final CatalogWatcher watcher;

    RowsEventHandler(
            CapturedTables tables,
            CascadeTracker cascades,
            TransactionBuffer transactions,
            PositionTracker positions,
            CatalogWatcher watcher) {
        this.watcher = watcher;
        this.tables = tables;
        this.cascades = cascades;
        this.transactions = transactions;
        this.positions = positions;
    }

    /** The server gives a table a new number each time that it opens it. Call this between transactions. */
    void trimCache() {
        if (byNumber.size() > MAX_MAPS) {
            byNumber.clear();
        }
    }

    void map(BinlogEvent event, BinlogPoint start) throws IOException, SQLException {
        SchemaTracker schemas = tables.schemas;
        MappedTable mapped = byNumber.get(event.tableNumber());
        if (mapped == null || !mapped.bytes.equals(event.body())) {
            mapped = new MappedTable(event);
            byNumber.put(event.tableNumber(), mapped);
            if (mapped.captured && !schemas.isKnown(mapped.id)) {
                schemas.recheck(tables.spellNew(List.of(mapped.map.table())), start);
            }
        }
        watcher.afterLoggedChange(mapped.id);
        CapturedTable table = mapped.captured ? schemas.of(mapped.id) : null;
        if (!mapped.useSchema(table)) {
            schemas.contradict(mapped.id, start);
        }
    }

    void rows(BinlogEvent event) throws SQLException {
        MappedTable mapped = byNumber.get(event.tableNumber());
        boolean repeated = positions.isRepeated();
        if (mapped == null) {
            if (event.tableNumber() % (1 << 24) == (1 << 24) - 1) {
                return; // The server sends this empty event only to end a statement.
            }
            throw new IllegalArgumentException("no table map came before it");
        }
        if (repeated) {
            transactions.sentEarlier(mapped.id);
            return;
        }
        RowsEvent rows = new RowsEvent(event.code(), event.data(), event.offset(), event.length());
        if (mapped.table != null && mapped.decoder != null) {
            if (mapped.emitted) {
                RowChangeCollector changes = new RowChangeCollector();
                mapped.decoder.decode(rows, out, mapped.skipsUnchanged ? changes::acceptIfChanged : changes);
                changes.sendTo(transactions::add, mapped.table, positions.moment());
            }
            tables.documents.onRows(mapped.id, mapped.map, rows, transactions::add);
        } else if (mapped.captured && tables.schemas.isKnown(mapped.id)) {
            boolean leftOut = tables.schemas.accessWhenLeftOut(mapped.id) != null;
            transactions.add(new BinlogItem.StaleTable(
                    mapped.id, leftOut ? RereadReason.LEFT_OUT : RereadReason.LAYOUT_IN_DOUBT));
        }
        cascades.onRows(mapped.id, mapped.map, event);
        if (!transactions.isHolding()) {
            positions.rowsSent();
        }
    }

    /** What one table number of the binlog stands for. */
    private final class MappedTable {
        final ByteBuffer bytes;
        final TableMap map;
        final TableId id;
        final boolean captured;
        /** This is false for a table that is followed only for a joined document. */
        final boolean emitted;

        @Nullable
        CapturedTable table;

        @Nullable
        RowsDecoder decoder;

        boolean skipsUnchanged;

        MappedTable(BinlogEvent event) {
            bytes = event.body();
            map = TableMap.parse(event.data(), event.offset(), event.length());
            id = tables.spell(map.table());
            captured = tables.captures(id);
            emitted = tables.emits(id);
        }

        /** Prepares the decoder, and returns false if the table map contradicts the schema. */
        @SuppressWarnings("ReferenceEquality") // A new schema is a new object, and this runs for each event.
        boolean useSchema(@Nullable CapturedTable schema) {
            if (schema != table) {
                table = schema;
                skipsUnchanged = schema != null && tables.skipsUnchangedRowsOf(schema);
                decoder = schema == null ? null : schema.decoder(map).orElse(null);
            }
            return schema == null || decoder != null;
        }
    }
}
