package dev.millrace.sink.cluster;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.DocumentAddress;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.StoredDocument;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Looks behind aliases. One that has rolled over takes writes in one index, and may hold a row's old copy in another. */
record AliasResolver(SinkRequests requests, IndexPreparer indices, DocumentFinder lookups) {
    /** The latest copy at each address. */
    Map<DocumentAddress, StoredDocument> get(Collection<DocumentAddress> addresses) {
        Map<String, List<String>> members = new HashMap<>();
        addresses.forEach(address -> members.computeIfAbsent(address.index(), this::members));
        Map<DocumentAddress, StoredDocument> latest = new HashMap<>();
        copies(addresses, members).forEach((address, copies) -> latest.put(address, copies.get(0)));
        return latest;
    }

    /** The removals that these writes, which have taken effect, call for in the other indices of their aliases. */
    List<BulkAction> leftovers(List<BulkAction> actions) {
        Map<String, List<String>> members = new HashMap<>();
        List<BulkAction> spread = actions.stream()
                .filter(action -> members.computeIfAbsent(action.address().index(), this::members)
                                .size()
                        > 1)
                .toList();
        Map<DocumentAddress, List<StoredDocument>> found =
                copies(spread.stream().map(BulkAction::address).toList(), members);
        List<BulkAction> removals = new ArrayList<>();
        for (BulkAction action : spread) {
            RowWrite write = Objects.requireNonNull(action.write());
            found.getOrDefault(action.address(), List.of()).stream()
                    .skip(write.document() == null ? 0 : 1)
                    .filter(copy -> copy.belongsTo(write) && !write.version().isOlderThan(copy))
                    .forEach(copy -> removals.add(copy.removal()));
        }
        return removals;
    }

    /** In the order of the members. */
    private Map<DocumentAddress, List<StoredDocument>> copies(
            Collection<DocumentAddress> addresses, Map<String, List<String>> members) {
        Map<DocumentAddress, List<DocumentAddress>> places = new HashMap<>();
        for (DocumentAddress address : addresses) {
            places.put(
                    address,
                    members.getOrDefault(address.index(), List.of()).stream()
                            .map(index -> new DocumentAddress(index, address.id(), address.routing()))
                            .toList());
        }
        Map<DocumentAddress, StoredDocument> found =
                lookups.get(places.values().stream().flatMap(List::stream).toList());
        Map<DocumentAddress, List<StoredDocument>> copies = new HashMap<>();
        places.forEach((address, each) -> each.stream()
                .filter(found::containsKey)
                .forEach(place -> copies.computeIfAbsent(address, unused -> new ArrayList<>())
                        .add(found.get(place))));
        return copies;
    }

    /** The name itself, unless it stands for several indices. Then the write index, and the others from the newest. */
    List<String> members(String name) {
        if (indices.isConcrete(name)) {
            return List.of(name);
        }
        SearchReply reply = requests.send("GET", path(name, "_alias"), Map.of(), null);
        if (!reply.ok() && !reply.meansNoIndex()) {
            throw BulkItemClassifier.ofRequest("resolve " + name, reply);
        }
        if (!reply.ok() || reply.body().size() < 2) {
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
