package dev.millrace.source.cascade;

import dev.millrace.source.server.Outages;
import dev.millrace.source.server.TableId;
import dev.millrace.source.statement.ForeignKey;
import dev.millrace.source.statement.ForeignKey.Action;
import dev.millrace.source.statement.ForeignKeys;
import dev.millrace.source.table.Table;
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

/** The foreign keys through which a change can reach a captured table, from any table and at any depth. */
final class KeyGraph {
    private final Host host;
    private final Map<TableId, List<ForeignKey>> keysOf = new HashMap<>();
    private final Map<TableId, Table> layouts = new HashMap<>();
    private final Map<TableId, List<Link>> byParent = new HashMap<>();
    private final Map<TableId, List<Link>> byChild = new HashMap<>();

    KeyGraph(Host host) {
        this.host = host;
    }

    void load() throws SQLException {
        Set<TableId> captured = host.captured();
        captured.forEach(table -> keysOf.put(table, List.of()));
        keysOf.keySet().removeAll(ForeignKeys.withAny(host.sql(), captured));
        link();
    }

    /** Their children are read again too, since a key follows its parent's renamed columns and name. */
    void reload(Collection<TableId> altered) throws SQLException {
        for (TableId table : altered) {
            keysOf.remove(table);
            layouts.remove(table);
            from(table).forEach(link -> keysOf.remove(link.child()));
        }
        link();
    }

    boolean isEmpty() {
        return byParent.isEmpty();
    }

    boolean contains(TableId table) {
        return byParent.containsKey(table) || byChild.containsKey(table);
    }

    List<Link> from(TableId parent) {
        return byParent.getOrDefault(parent, List.of());
    }

    List<Link> into(TableId child) {
        return byChild.getOrDefault(child, List.of());
    }

    /** The table and all that a change to it can reach. */
    Set<TableId> withDescendants(TableId table) {
        Set<TableId> reached = new HashSet<>(Set.of(table));
        for (Deque<TableId> next = new ArrayDeque<>(reached); !next.isEmpty(); ) {
            from(next.remove()).stream().map(Link::child).filter(reached::add).forEach(next::add);
        }
        return reached;
    }

    private void link() throws SQLException {
        List<ForeignKey> keys = new ArrayList<>();
        Set<TableId> reached = new HashSet<>(host.captured());
        Set<TableId> linked = new HashSet<>();
        for (Deque<TableId> next = new ArrayDeque<>(reached); !next.isEmpty(); ) {
            for (ForeignKey key : keysOf(next.remove())) {
                TableId parent = host.spell(key.parent());
                keys.add(key);
                linked.addAll(List.of(parent, key.child()));
                if (reached.add(parent)) {
                    next.add(parent);
                }
            }
        }
        // DDL for tables outside the graph is not followed, so nothing about them may be kept.
        keysOf.keySet().retainAll(reached);
        layouts.keySet().retainAll(linked);
        linked.removeAll(layouts.keySet());
        if (!linked.isEmpty()) {
            layouts.putAll(host.describe(linked));
        }
        byParent.clear();
        byChild.clear();
        for (ForeignKey key : keys) {
            TableId parent = host.spell(key.parent());
            Link link = new Link(key, parent, layouts.get(parent), layouts.get(key.child()));
            byParent.computeIfAbsent(parent, unused -> new ArrayList<>()).add(link);
            byChild.computeIfAbsent(key.child(), unused -> new ArrayList<>()).add(link);
        }
    }

    private List<ForeignKey> keysOf(TableId child) throws SQLException {
        List<ForeignKey> keys = keysOf.get(child);
        if (keys == null) {
            try {
                keys = ForeignKeys.of(host.sql(), child).stream()
                        .filter(key -> key.onDelete() != Action.NONE || key.onUpdate() != Action.NONE)
                        .toList();
            } catch (SQLException e) {
                if (Outages.isTransient(e) || !host.describe(List.of(child)).isEmpty()) {
                    throw e;
                }
                keys = List.of(); // It is gone.
            }
            keysOf.put(child, keys);
        }
        return keys;
    }
}
