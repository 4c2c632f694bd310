package dev.millrace.sink.cluster;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.MultiGet;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.StoredDocument;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Looks behind aliases. One that has rolled over takes writes in one index, and may hold a row's old copy in another. */
record AliasResolver(SearchClient client, IndexPreparer indices) {
    /** Returns the copy that counts at each address that has one. */
    Map<DocumentAddress, StoredDocument> get(List<DocumentAddress> addresses) {
        Map<DocumentAddress, StoredDocument> latest = new HashMap<>();
        copies(keys(addresses)).forEach((position, copies) -> latest.put(addresses.get(position), copies.get(0)));
        return latest;
    }

    /** Returns the deletes of the copies that these successful writes leave behind in their aliases' other indices. */
    List<BulkAction> leftovers(List<BulkAction> actions) {
        List<DocumentAddress> addresses =
                actions.stream().map(BulkAction::address).toList();
        List<MultiGet.Key> keys = keys(addresses);
        // A name that stands for one index has no other copies.
        keys.removeIf(key -> key.index().equals(addresses.get(key.tag()).index()));
        List<BulkAction> removals = new ArrayList<>();
        copies(keys).forEach((position, copies) -> {
            RowWrite write = Objects.requireNonNull(actions.get(position).write());
            copies.stream()
                    .skip(write.document() == null ? 0 : 1)
                    .filter(copy -> copy.belongsTo(write) && !write.version().isOlderThan(copy))
                    .forEach(copy -> removals.add(copy.removal()));
        });
        return removals;
    }

    /** Returns a key for each index behind each address, tagged with the position of the address. */
    List<MultiGet.Key> keys(List<DocumentAddress> addresses) {
        Map<String, List<String>> members = new HashMap<>();
        List<MultiGet.Key> keys = new ArrayList<>();
        for (int i = 0; i < addresses.size(); i++) {
            DocumentAddress address = addresses.get(i);
            for (String index : members.computeIfAbsent(address.index(), this::members)) {
                keys.add(new MultiGet.Key(i, index, address.id(), address.routing()));
            }
        }
        return keys;
    }

    private Map<Integer, List<StoredDocument>> copies(List<MultiGet.Key> keys) {
        Map<Integer, List<StoredDocument>> byTag = new LinkedHashMap<>();
        for (MultiGet get = new MultiGet(client, keys, OriginField.NAME); !get.isDone(); ) {
            get.next()
                    .forEach((key, hit) -> byTag.computeIfAbsent(key.tag(), unused -> new ArrayList<>())
                            .add(DocumentFinder.parse(key.index(), hit)));
        }
        return byTag;
    }

    /** Returns the name itself, or for an alias of several indices its write index and then the others, newest first. */
    private List<String> members(String name) {
        if (indices.isConcrete(name)) {
            return List.of(name);
        }
        SearchReply reply = client.send("GET", path(name, "_alias"), Map.of(), null);
        if (reply.meansNoIndex() || reply.require("resolve " + name).size() < 2) {
            return List.of(name);
        }
        JsonNode body = reply.body();
        return body.propertyStream()
                .map(Map.Entry::getKey)
                .sorted(Comparator.comparing((String index) -> IndexPreparer.takesWrites(name, body, index))
                        .thenComparing(index -> index)
                        .reversed())
                .toList();
    }
}
