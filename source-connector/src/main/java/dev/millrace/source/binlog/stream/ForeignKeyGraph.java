package dev.millrace.source.binlog.stream;

import static java.util.Objects.requireNonNull;

import dev.millrace.source.emit.TableAccess;
import dev.millrace.source.mysql.connection.ServerCheckException;
import dev.millrace.source.mysql.connection.ServerChecks;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TableProbe;
import dev.millrace.source.mysql.sql.ForeignKey;
import dev.millrace.source.mysql.sql.ForeignKey.Action;
import dev.millrace.source.mysql.sql.ForeignKeys;
import dev.millrace.source.mysql.table.CapturedTable;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The foreign keys through which a change can reach a captured table, from any table and at any depth. */
final class ForeignKeyGraph {

    private final BinlogConnections connections;
    private final CapturedTables tables;
    private final SchemaLookup lookup;
    private final Map<TableId, List<ForeignKey>> keysOf = new HashMap<>();
    private final Map<TableId, CapturedTable> schemas = new HashMap<>();
    private final Map<TableId, TableNode> nodes = new HashMap<>();
    /** The foreign keys of these tables could not be read, because they were locked or hidden. */
    final Set<TableId> unreadKeys = new HashSet<>();

    ForeignKeyGraph(BinlogConnections connections, CapturedTables tables, SchemaLookup lookup) {
        this.connections = connections;
        this.tables = tables;
        this.lookup = lookup;
    }

    /** Returns the table and all tables that a change to it can reach. */
    static Set<TableNode> withDescendants(TableNode table) {
        Set<TableNode> reached = new HashSet<>(Set.of(table));
        for (Deque<TableNode> next = new ArrayDeque<>(reached); !next.isEmpty(); ) {
            for (ForeignKeyEdge edge : next.remove().toChildren) {
                if (reached.add(edge.child)) {
                    next.add(edge.child);
                }
            }
        }
        return reached;
    }

    void load() throws SQLException {
        Set<TableId> captured = tables.schemas.known();
        captured.forEach(table -> keysOf.put(table, List.of()));
        keysOf.keySet().removeAll(ForeignKeys.withAny(connections.sql(), captured));
        build(reachingKeys());
    }

    /**
     * Reads the keys of altered tables again, and their children's, which follow a renamed parent table or column.
     *
     * @return whether the graph was rebuilt
     */
    boolean reload(Collection<TableId> altered) throws SQLException {
        for (TableId table : altered) {
            keysOf.remove(table);
            schemas.remove(table);
            TableNode node = nodes.get(table);
            if (node != null) {
                node.toChildren.forEach(edge -> keysOf.remove(edge.child.id));
            }
        }
        List<ForeignKey> keys = reachingKeys();
        boolean affected = altered.stream().anyMatch(nodes::containsKey)
                || keys.stream().anyMatch(key -> altered.contains(key.child()) || !nodes.containsKey(key.child()));
        if (affected) {
            build(keys);
        }
        return affected;
    }

    Set<TableId> tables() {
        return Set.copyOf(nodes.keySet());
    }

    boolean isEmpty() {
        return nodes.isEmpty();
    }

    @Nullable
    TableNode node(TableId table) {
        return nodes.get(table);
    }

    private List<ForeignKey> reachingKeys() throws SQLException {
        List<ForeignKey> keys = new ArrayList<>();
        Set<TableId> reached = new HashSet<>(tables.schemas.known());
        for (Deque<TableId> next = new ArrayDeque<>(reached); !next.isEmpty(); ) {
            for (ForeignKey key : keysOf(next.remove())) {
                keys.add(key);
                TableId parent = tables.spell(key.parent());
                if (reached.add(parent)) {
                    next.add(parent);
                }
            }
        }
        // DDL for tables outside the graph is not followed, so nothing about them may be kept.
        keysOf.keySet().retainAll(reached);
        unreadKeys.retainAll(reached);
        return keys;
    }

    private void build(List<ForeignKey> keys) throws SQLException {
        Map<TableId, List<String>> columns = new HashMap<>();
        for (ForeignKey key : keys) {
            columns.computeIfAbsent(key.child(), unused -> new ArrayList<>()).addAll(key.columns());
            columns.computeIfAbsent(tables.spell(key.parent()), unused -> new ArrayList<>())
                    .addAll(key.parentColumns());
        }
        schemas.keySet().retainAll(columns.keySet());
        List<TableId> unread = columns.keySet().stream()
                .filter(table -> !schemas.containsKey(table))
                .toList();
        if (!unread.isEmpty()) {
            refuse(ServerChecks.unlogged(connections.sql(), unread));
            lookup.inspect(unread).forEach((id, inspected) -> schemas.compute(id, (unused, none) -> inspected.table()));
        }
        nodes.clear();
        columns.forEach((id, followed) -> {
            CapturedTable schema = schemas.get(id);
            if (schema != null && tables.schemas.isKnown(id)) {
                followed.addAll(schema.keyColumns());
                followed.addAll(tables.documents.joinColumns(id));
            }
            nodes.put(id, new TableNode(id, schema, followed));
        });
        for (ForeignKey key : keys) {
            ForeignKeyEdge.join(
                    key, requireNonNull(nodes.get(tables.spell(key.parent()))), requireNonNull(nodes.get(key.child())));
        }
    }

    private List<ForeignKey> keysOf(TableId child) throws SQLException {
        List<ForeignKey> keys = keysOf.get(child);
        if (keys == null) {
            unreadKeys.remove(child);
            try {
                keys = ForeignKeys.of(connections.sql(), child).stream()
                        .filter(key -> key.onDelete() != Action.NONE || key.onUpdate() != Action.NONE)
                        .toList();
            } catch (SQLException e) {
                TableAccess access = TableProbe.answerIn(e).orElse(null);
                if (access == null || (access == TableAccess.DENIED && !tables.schemas.isKnown(child))) {
                    refuse(ServerChecks.unreadable(connections.sql(), List.of(child)));
                    throw e;
                }
                if (access != TableAccess.NO_SUCH_TABLE) {
                    unreadKeys.add(child);
                }
                keys = access == TableAccess.LOCKED
                        ? ForeignKeys.assumingCascades(connections.sql(), child)
                        : List.of();
            }
            keysOf.put(child, keys);
        }
        return keys;
    }

    private static void refuse(List<ServerProblem> problems) {
        ServerCheckException.throwIfAny("Cannot follow a foreign key that cascades into a captured table.", problems);
    }
}
