package dev.millrace.source.cascade;

import dev.millrace.source.cascade.RecentRows.Lane;
import dev.millrace.source.change.LogItem;
import dev.millrace.source.change.Reason;
import dev.millrace.source.server.TableId;
import dev.millrace.source.statement.ForeignKey.Action;
import dev.millrace.source.table.Key;
import dev.millrace.source.table.Table;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Walks down from changed parents to the captured rows that the server changed with them. */
record Descent(Host host, KeyGraph graph, Past past, Consumer<LogItem> out) {

    /** {@code deletes} says whether the children went, or only had their foreign key's columns changed. */
    void from(Link link, Collection<Key> parents, boolean deletes) {
        Map<Path, Set<Key>> visited = new HashMap<>();
        Deque<Step> steps = new ArrayDeque<>(List.of(new Step(new Path(link, deletes), parents)));
        while (!steps.isEmpty()) {
            Step step = steps.remove();
            Set<Key> seen = visited.computeIfAbsent(step.path, unused -> new HashSet<>());
            List<Key> fresh = step.parents.stream()
                    .filter(parent -> !parent.hasNull() && seen.add(parent))
                    .toList();
            if (!fresh.isEmpty() && !descend(step.path.link, fresh, step.path.deletes, steps)) {
                giveUpOn(step.path.link.child());
            }
        }
    }

    /** The last resort: a pass for the table, if it is captured, and for each captured one below it. */
    void giveUpOn(TableId table) {
        graph.withDescendants(table).stream()
                .filter(host::isCaptured)
                .forEach(captured -> out.accept(new LogItem.StaleTable(captured, Reason.CASCADE)));
    }

    private boolean descend(Link link, List<Key> parents, boolean deletes, Deque<Step> steps) {
        Table captured = host.layout(link.child());
        if (!deletes && rewritesKeys(link, captured)) {
            past.forget();
            return false;
        }
        if (captured != null) {
            Set<Key> keys = past.children(Lane.keys(link), captured, parents).orElse(null);
            if (keys == null) {
                return false;
            } else if (!keys.isEmpty()) {
                out.accept(new LogItem.StaleKeys(captured.id(), keys, Reason.CASCADE));
            }
        }
        for (Link onward : graph.from(link.child())) {
            if (deletes && onward.key.onDelete() != Action.NONE) {
                Set<Key> gone = past.children(Lane.onward(link, onward), onward.parentView, parents)
                        .orElse(null);
                if (gone == null) {
                    return false;
                }
                steps.add(new Step(new Path(onward, onward.key.onDelete() == Action.CASCADE), gone));
            }
        }
        return true;
    }

    /** A row whose own key is rewritten may have been sent under a key that neither log nor snapshot ever shows. */
    private boolean rewritesKeys(Link link, @Nullable Table captured) {
        return (captured != null && link.writesAny(captured.keyColumns()))
                || graph.from(link.child()).stream().anyMatch(onward -> link.writesAny(onward.key.parentColumns()))
                || graph.into(link.child()).stream()
                        .anyMatch(other -> !other.equals(link) && link.writesAny(other.key.columns()));
    }

    private record Path(Link link, boolean deletes) {}

    private record Step(Path path, Collection<Key> parents) {}
}
