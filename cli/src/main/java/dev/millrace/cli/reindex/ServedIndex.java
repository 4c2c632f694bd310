package dev.millrace.cli.reindex;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.OriginQueries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The name that searches use, which is an index's own or an alias of one, and the indices behind it. */
record ServedIndex(IndexClient indices, String name) {

    /** The index behind the name, with its description. */
    Map.Entry<String, JsonNode> current() {
        JsonNode found = indices.describe(name);
        if (found.size() != 1) {
            throw new CommandException(
                    name + " stands for " + found.size() + " open indices, and a reindex replaces one.");
        }
        return found.properties().iterator().next();
    }

    boolean isServedBy(String index) {
        return indices.describe(name).has(index);
    }

    boolean exists(String index) {
        return indices.describe(index).has(index);
    }

    long count(String index) {
        return indices.count(index, Map.of("match_all", Map.of()));
    }

    /** Throws if the index holds documents that none of these tables wrote. */
    void requireOnly(Collection<String> tables) {
        String old = current().getKey();
        indices.refresh(old);
        long others = indices.count(old, OriginQueries.not(OriginQueries.ofTables(tables)));
        if (others > 0) {
            throw new CommandException(name + " holds " + others + " documents that did not come from " + tables
                    + ", and the new index would lack them. Give --drop-others to go on without them.");
        }
    }

    void createSuccessor(String successor, IndexChanges changes) {
        indices.change("PUT", changes.successorOf(current().getValue()), successor);
        // A template may have given it aliases, through which searches would find it half filled.
        if (!indices.describe(successor).path(successor).path("aliases").isEmpty()) {
            indices.change("DELETE", null, successor, "_alias", "_all");
        }
    }

    /** Moves the name and the old index's other aliases in one step. An index that has the name itself is deleted. */
    void swapTo(String successor) {
        Map.Entry<String, JsonNode> old = current();
        boolean concrete = old.getKey().equals(name);
        List<Map<String, ?>> actions = new ArrayList<>();
        old.getValue().path("aliases").forEachEntry((alias, terms) -> {
            actions.add(Map.of("add", aliasOf(successor, alias).setAll((ObjectNode) terms)));
            if (!concrete) {
                actions.add(Map.of("remove", aliasOf(old.getKey(), alias)));
            }
        });
        if (concrete) {
            actions.add(Map.of("add", aliasOf(successor, name)));
            actions.add(Map.of("remove_index", Map.of("index", name)));
        } else {
            // Otherwise a search by a pattern would find each document twice after the swap.
            hide(old.getKey(), true);
        }
        indices.refresh(successor);
        indices.change("POST", Map.of("actions", actions), "_aliases");
    }

    void hide(String index, boolean hidden) {
        indices.change("PUT", Map.of(IndexChanges.HIDDEN, hidden), index, "_settings");
    }

    void delete(String index) {
        if (exists(index)) {
            indices.change("DELETE", null, index);
        }
    }

    private static ObjectNode aliasOf(String index, String alias) {
        return JsonNodeFactory.instance.objectNode().put("index", index).put("alias", alias);
    }
}
