package dev.millrace.sink.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.BulkAction;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Pairs a bulk's actions with its reply's items. OpenSearch shuffles the items that a pipeline drops or refuses. */
final class BulkItems {
    /** The keys get ever looser, since an item may name the index behind an alias or an id from a pipeline. */
    private static final List<Function<Name, Object>> MATCH_KEYS =
            List.of(name -> name, name -> List.of(name.operation, name.id), name -> "any");

    private record Name(String operation, String id, String index) {}

    private BulkItems() {}

    /** Returns one item for each action, in the order of the actions. There must be equally many of both. */
    static JsonNode[] match(List<BulkAction> actions, JsonNode items) {
        JsonNode[] matched = new JsonNode[actions.size()];
        boolean allSucceeded = true;
        for (int i = 0; i < matched.length; i++) {
            matched[i] = items.get(i).path(operation(actions.get(i)));
            allSucceeded &= matched[i].path("status").asInt() / 100 == 2;
        }
        return allSucceeded ? matched : byName(actions, items.valueStream().toList());
    }

    private static JsonNode[] byName(List<BulkAction> actions, List<JsonNode> items) {
        JsonNode[] matched = new JsonNode[actions.size()];
        List<JsonNode> unmatched = items;
        for (Function<Name, Object> matchKey : MATCH_KEYS) {
            Map<Object, Deque<JsonNode>> alike = new LinkedHashMap<>();
            unmatched.forEach(item -> alike.computeIfAbsent(matchKey.apply(name(item)), unused -> new ArrayDeque<>())
                    .add(item));
            for (int i = 0; i < matched.length; i++) {
                DocumentAddress address = actions.get(i).address();
                Name name = new Name(operation(actions.get(i)), address.id(), address.index());
                Deque<JsonNode> candidates = alike.get(matchKey.apply(name));
                if (matched[i] == null && candidates != null && !candidates.isEmpty()) {
                    matched[i] = candidates.remove().path(name.operation);
                }
            }
            unmatched = alike.values().stream().flatMap(Deque::stream).toList();
        }
        return matched;
    }

    private static Name name(JsonNode item) {
        String operation = item.has("delete") ? "delete" : "index";
        JsonNode result = item.path(operation);
        return new Name(
                operation, result.path("_id").asText(), result.path("_index").asText());
    }

    private static String operation(BulkAction action) {
        return action.isDelete() ? "delete" : "index";
    }
}
