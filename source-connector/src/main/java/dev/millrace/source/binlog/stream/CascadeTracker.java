package dev.millrace.source.binlog.stream;

import dev.millrace.source.binlog.change.BinlogItem;
import dev.millrace.source.binlog.change.RereadReason;
import dev.millrace.source.binlog.protocol.BinlogEvent;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.EventType;
import dev.millrace.source.emit.RowKey;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.sql.DdlEffect;
import dev.millrace.source.mysql.table.TableMap;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Asks for a re-read of the rows that foreign keys change, since most servers leave them out of the binlog. */
final class CascadeTracker implements AutoCloseable {
    private final BinlogConnections connections;
    private final CapturedTables tables;
    private final PositionTracker positions;
    private final Consumer<BinlogItem> out;
    private final ForeignKeyGraph graph;
    private final CascadeSnapshots snapshots;
    private final ValueWriter output = new ValueWriter();
    private final Map<TableNode, CascadeRowChange.Reader> readers = new HashMap<>();
    private boolean active;
    /** The binlog ended here when the foreign keys were last read. */
    private BinlogPoint keysReadAt = BinlogPoint.NONE;
    /** Whether an event from before that point was resolved with those keys, which may be too new for it. */
    private boolean usedNewerKeys;

    CascadeTracker(
            BinlogConnections connections,
            CapturedTables tables,
            SchemaLookup lookup,
            PositionTracker positions,
            Consumer<BinlogItem> out) {
        this.connections = connections;
        this.tables = tables;
        this.positions = positions;
        this.out = out;
        graph = new ForeignKeyGraph(connections, tables, lookup);
        snapshots = new CascadeSnapshots(connections, positions);
    }

    /** {@code checkPending} is what {@link #checkPending} said at the position that the stream goes on from. */
    void open(boolean checkPending) throws SQLException, InterruptedException {
        usedNewerKeys = checkPending;
        if (checkPending || !connections.server().logsCascades()) {
            activate();
            refresh();
        }
    }

    /** Whether DDL that the stream has yet to reach may show that an earlier cascade was missed. */
    boolean checkPending() {
        return usedNewerKeys && keysReadAt.isAfter(positions.point());
    }

    /** Returns the tables whose changes can cascade into a captured one, and the tables that they reach. */
    Set<TableId> tables() {
        return graph.tables();
    }

    /** Keeps the snapshots fresh. Call it often, in and between transactions. */
    void refresh() throws InterruptedException {
        if (graph.isEmpty()) {
            snapshots.close();
        } else {
            snapshots.refresh();
        }
    }

    /** Drops the snapshots, because rows have changed without a rows event. */
    void dropSnapshots() {
        snapshots.forget();
    }

    void afterDdl(List<TableId> named, DdlEffect effect, boolean aboutConstraints, BinlogPoint end)
            throws SQLException {
        List<TableId> altered = named.stream()
                .filter(table -> tables.schemas.isKnown(table) || graph.node(table) != null)
                .toList();
        if (!active || altered.isEmpty()) {
            return;
        }
        usedNewerKeys &= !end.isAfter(keysReadAt);
        if (usedNewerKeys && (effect == DdlEffect.ANY || aboutConstraints)) {
            rereadMissedCascades(altered, effect);
        }
        if (graph.reload(altered)) {
            readers.clear();
            snapshots.forget();
        }
        keysReadAt = connections.binlogEnd();
    }

    /** Returns the tables whose foreign keys must be read again once they are no longer locked or hidden. */
    List<TableId> tablesWithUnreadKeys() {
        return List.copyOf(graph.unreadKeys);
    }

    /** Reads these tables' keys again. A cascade may have passed through one whose keys were unknown. */
    void afterUnloggedChange(List<TableId> changed, BinlogPoint here) throws SQLException {
        List<TableId> unknown =
                changed.stream().filter(table -> !hasParents(table)).toList();
        afterDdl(changed, DdlEffect.NONE, false, here);
        rereadMissedCascades(unknown.stream().filter(this::hasParents).toList(), DdlEffect.ANY);
    }

    private boolean hasParents(TableId table) {
        TableNode node = graph.node(table);
        return node != null && !node.toParents.isEmpty();
    }

    /** Must see every rows event, including those of tables that are not captured. */
    void onRows(TableId table, TableMap map, BinlogEvent event) throws SQLException {
        boolean logged = !connections.server().mariaDb() && event.logsItsCascades();
        if (!active) {
            if (logged) {
                return;
            }
            activate(); // This server logs its own cascades, but not those of an older one that it replicates.
        }
        boolean cascades = !logged && event.type() != EventType.INSERT_ROWS && event.checkedForeignKeys();
        usedNewerKeys = usedNewerKeys || (cascades && keysReadAt.isAfter(positions.point()));
        TableNode node = graph.node(table);
        if (node != null) {
            boolean asChild = !node.toParents.isEmpty() && event.type() != EventType.DELETE_ROWS;
            follow(node, map, event, asChild, cascades && !node.toChildren.isEmpty());
        }
    }

    @Override
    public void close() {
        snapshots.close();
    }

    private void activate() throws SQLException {
        graph.load();
        keysReadAt = connections.binlogEnd();
        active = true;
    }

    /** The keys were read after this DDL, so a cascade before it may have been missed. */
    private void rereadMissedCascades(List<TableId> altered, DdlEffect effect) {
        Set<TableId> stale = new TreeSet<>(altered);
        for (TableId table : altered) {
            TableNode node = graph.node(table);
            if (node != null) {
                ForeignKeyGraph.withDescendants(node).forEach(below -> stale.add(below.id));
            }
        }
        if (effect == DdlEffect.ANY) {
            altered.forEach(stale::remove); // These get a pass for the DDL itself.
        }
        stale.stream()
                .filter(tables.schemas::isKnown)
                .forEach(table -> out.accept(new BinlogItem.StaleTable(table, RereadReason.CASCADE)));
    }

    private void follow(TableNode node, TableMap map, BinlogEvent event, boolean asChild, boolean asParent) {
        if (!asChild && !asParent) {
            return;
        }
        List<CascadeRowChange> changes = reader(node, map).read(event);
        if (changes == null) {
            if (asChild) {
                snapshots.forget();
            }
            if (asParent) {
                CascadeResolver resolver = new CascadeResolver(tables, snapshots, out);
                node.toChildren.forEach(edge -> resolver.giveUp(edge, event.type() == EventType.UPDATE_ROWS));
            }
            return;
        }
        for (CascadeRowChange change : changes) {
            RowKey after = change.after();
            if (asChild && after != null) {
                snapshots.remember(node, after);
            }
        }
        if (asParent && !changes.isEmpty()) {
            new CascadeResolver(tables, snapshots, out).from(node, changes);
        }
    }

    @SuppressWarnings("ReferenceEquality") // The stream parses a map anew only when its bytes change.
    private CascadeRowChange.Reader reader(TableNode node, TableMap map) {
        CascadeRowChange.Reader reader = readers.get(node);
        if (reader == null || reader.map != map) {
            reader = new CascadeRowChange.Reader(node, map, output);
            readers.put(node, reader);
        }
        return reader;
    }
}
