package dev.millrace.sink.rebuild;

import static dev.millrace.elasticsearch.SearchClient.path;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.MultiGet;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchException;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.sink.mapping.HeldFields;
import dev.millrace.sink.mapping.IndexDescription;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a successor hold exactly the documents of the live index. The tasks write most of them to both. This copies the
 * rest: other programs' documents and edits, rows that no pass sends, and writes whose second half was lost. It is not
 * thread-safe.
 */
final class IndexCopier {
    private static final int PAGE_SIZE = 2000;
    /** So many documents can be compared in the few seconds for which a swap blocks writes. */
    private static final int MAX_COMPARED_AT_ONCE = 100_000;

    private final SearchClient client;
    private final Function<List<BulkAction>, List<WriteOutcome>> bulks;
    private final IndexDescription live;
    private final String successor;
    private final Object wanted;
    /** Throws once another task has swapped, since the live index then says nothing of what the successor should hold. */
    private final Runnable requireUnswapped;
    /** For each shard, the {@code _seq_no} up to which its writes have been compared. */
    private final Map<String, Long> compared = new HashMap<>();

    IndexCopier(
            SearchClient client,
            Function<List<BulkAction>, List<WriteOutcome>> bulks,
            IndexGenerations index,
            Runnable requireUnswapped) {
        this.client = client;
        this.bulks = bulks;
        this.requireUnswapped = requireUnswapped;
        live = index.live();
        successor = index.latest().name();
        Set<String> tables = Objects.requireNonNull(index.latest().meta().rebuild).onlyTables;
        wanted = tables.isEmpty()
                ? Map.of("match_all", Map.of())
                : Map.of("terms", Map.of(OriginField.path(OriginField.TABLE), tables));
    }

    /** Compares the documents that were written since the last call, and returns their number. */
    long catchUp() {
        SearchReply stats = client.send("GET", path(live.name(), "_stats", "docs"), Map.of("level", "shards"), null);
        client.refresh(live.name());
        if (stats.meansNoSuchApi()) {
            compareAll();
            return 0; // Another round would leave no less for the last one.
        }
        long found = 0;
        for (Map.Entry<String, Long> shard : checkpoints(stats).entrySet()) {
            Object later = Map.of("range", Map.of("_seq_no", Map.of("gt", compared.getOrDefault(shard.getKey(), -1L))));
            found += scan(
                    live.name(),
                    Map.of("preference", "_shards:" + shard.getKey()),
                    Map.of("bool", Map.of("filter", List.of(wanted, later))),
                    this::copyDiffering);
            compared.put(shard.getKey(), shard.getValue());
        }
        return found;
    }

    /** Without the shards' checkpoints, nothing tells which documents are new. */
    private void compareAll() {
        if (client.count(live.name(), Map.of(), wanted) > MAX_COMPARED_AT_ONCE) {
            throw new SearchException(
                    "The service gives no statistics of shards, and without them only an index of up to "
                            + MAX_COMPARED_AT_ONCE + " documents can be replaced. Undo the change, or give the sink"
                            + " another index and read the tables again.",
                    false);
        }
        scan(live.name(), Map.of(), wanted, this::copyDiffering);
    }

    /** How many more documents the successor has. A delete leaves nothing that {@link #catchUp} could find. */
    long surplus() {
        client.refresh(successor);
        return client.count(successor, Map.of(), wanted) - client.count(live.name(), Map.of(), wanted);
    }

    void removeSurplus() {
        scan(successor, Map.of(), wanted, page -> {
            Map<Integer, Long> kept = versions(live.name(), page);
            send(IntStream.range(0, page.size())
                    .filter(i -> !kept.containsKey(i))
                    .mapToObj(i -> action(page.get(i), page.get(i).version(), null))
                    .toList());
        });
    }

    /** Makes the next {@link #catchUp} compare all documents. */
    void forget() {
        compared.clear();
    }

    private void copyDiffering(List<SearchHits.Hit> page) {
        Map<Integer, Long> present = versions(successor, page);
        List<MultiGet.Key> differing = keys(live.name(), page);
        differing.removeIf(key ->
                present.getOrDefault(key.tag(), -1L) == page.get(key.tag()).version());
        if (!differing.isEmpty() && !live.keepsSource()) {
            throw new SearchException(
                    "It has documents that the sink has not written to " + successor
                            + ", and its _source is not whole, so they cannot be copied. Read its tables again.",
                    false);
        }
        for (MultiGet get = new MultiGet(client, differing, null); !get.isDone(); ) {
            List<BulkAction> copies = new ArrayList<>();
            get.next()
                    .forEach((key, hit) -> copies.add(action(
                            hit,
                            Math.max(hit.version(), present.getOrDefault(key.tag(), 0L)),
                            HeldFields.restore(Objects.requireNonNull(hit.source())))));
            send(copies);
        }
    }

    private BulkAction action(SearchHits.Hit hit, long version, byte @Nullable [] source) {
        return new BulkAction(
                new DocumentAddress(successor, hit.id(), hit.routing()),
                new ExternalVersion(ExternalVersion.Rule.NOT_HIGHER, version),
                null,
                null,
                source);
    }

    private void send(List<BulkAction> actions) {
        if (!actions.isEmpty()) {
            requireUnswapped.run();
            RequestFailedException.throwUnlessSettled(bulks.apply(actions));
        }
    }

    /** The versions that an index has of these documents, by their position. */
    private Map<Integer, Long> versions(String index, List<SearchHits.Hit> page) {
        Map<Integer, Long> versions = new HashMap<>();
        for (MultiGet get = new MultiGet(client, keys(index, page), OriginField.path(OriginField.SEQ));
                !get.isDone(); ) {
            get.next().forEach((key, hit) -> versions.put(key.tag(), hit.version()));
        }
        return versions;
    }

    private static List<MultiGet.Key> keys(String index, List<SearchHits.Hit> page) {
        return IntStream.range(0, page.size())
                .mapToObj(i ->
                        new MultiGet.Key(i, index, page.get(i).id(), page.get(i).routing()))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Every copy of a shard has processed all writes up to its checkpoint, so the next refresh shows them. */
    private Map<String, Long> checkpoints(SearchReply stats) {
        JsonNode shards = stats.require("give the statistics of " + live.name(), "indices")
                .path(live.name())
                .path("shards");
        if (shards.size() != live.setting("index.number_of_shards").asInt()) {
            throw new SearchException("Some shards of " + live.name() + " did not answer.");
        }
        Map<String, Long> checkpoints = new TreeMap<>();
        shards.forEachEntry((shard, copies) -> copies.forEach(copy ->
                checkpoints.merge(shard, copy.at("/seq_no/local_checkpoint").asLong(-1), Math::min)));
        return checkpoints;
    }

    private long scan(
            String index, Map<String, String> parameters, Object query, Consumer<List<SearchHits.Hit>> pages) {
        Object search = Map.of("query", query, "size", PAGE_SIZE, "sort", "_doc", "version", true, "_source", false);
        return DocumentPages.forEach(client, index, parameters, search, pages);
    }
}
