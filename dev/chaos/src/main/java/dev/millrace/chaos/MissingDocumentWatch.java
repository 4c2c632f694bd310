package dev.millrace.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.chaos.Audit.Difference;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Meanwhile;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.TestbedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Searches for the documents of the {@link LastingRows} all the time. A later pass brings back what a wrong sweep has
 * deleted, so the comparison at rest would never know. Thread-safe.
 */
final class MissingDocumentWatch implements AutoCloseable {
    /** The sink's indices are refreshed this often, so no search could see more. */
    private static final Duration INTERVAL = Duration.ofMillis(300);

    private static final String QUERY = Json.write(Map.of("ids", Map.of("values", LastingRows.IDS)));

    private final Search search;
    private final List<String> indices;
    private final Timeline timeline;
    private final Map<String, Difference> firstLosses = new ConcurrentHashMap<>();
    private final AtomicInteger answers = new AtomicInteger();
    private volatile boolean closed;

    MissingDocumentWatch(Search search, List<String> indices, Timeline timeline) {
        this.search = search;
        this.indices = indices;
        this.timeline = timeline;
    }

    /** A watch that gets no answers would pass anything, so the first look must get all of them. */
    Meanwhile<?> start() {
        indices.forEach(this::look);
        if (answers.get() < indices.size()) {
            throw new TestbedException("The search node did not count the documents in all of " + indices);
        }
        return Meanwhile.run(() -> {
            while (!closed) {
                Time.pass(INTERVAL);
                // A node that a fault has taken away says nothing about its documents.
                Time.refusal(() -> indices.forEach(this::look));
            }
        });
    }

    /** The first loss in each index that has had one. */
    List<Difference> losses() {
        return List.copyOf(firstLosses.values());
    }

    int answers() {
        return answers.get();
    }

    /** A count means nothing unless every shard took part, and they do not while the node starts. */
    static OptionalInt wholeCount(JsonNode answer) {
        int shards = answer.at("/_shards/total").asInt();
        return shards > 0 && answer.at("/_shards/successful").asInt() == shards
                ? OptionalInt.of(answer.path("count").asInt())
                : OptionalInt.empty();
    }

    private void look(String index) {
        JsonNode answer = count(index);
        // A search may also miss its index while the node starts, or in the moment of a rebuild's swap.
        if (lacksIndex(answer) && hasRecovered() && lacksIndex(count(index))) {
            lose(index, LastingRows.IDS, "the index itself was gone");
        }
        wholeCount(answer).ifPresent(found -> {
            answers.incrementAndGet();
            if (found < LastingRows.COUNT && !firstLosses.containsKey(index)) {
                lose(index, missingNow(index), "a search found " + found + " of " + LastingRows.COUNT);
            }
        });
    }

    private JsonNode count(String index) {
        return search.request("POST", "/" + index + "/_count", "{\"query\":" + QUERY + "}");
    }

    private static boolean lacksIndex(JsonNode answer) {
        return answer.at("/error/type").asText().equals("index_not_found_exception");
    }

    private boolean hasRecovered() {
        return search.request("GET", "/_cluster/health").path("status").asText().matches("green|yellow");
    }

    /** The loss counts even if its documents are back by now, or the node has gone. */
    private List<String> missingNow(String index) {
        List<String> missing = new ArrayList<>();
        Time.refusal(() -> {
            Set<String> found = Documents.matching(search, index, QUERY).byId().keySet();
            LastingRows.IDS.stream().filter(id -> !found.contains(id)).forEach(missing::add);
        });
        return missing;
    }

    private void lose(String index, List<String> ids, String details) {
        Difference loss = new Difference(index, ids.isEmpty() ? "unknown" : ids.get(0), "missing", details);
        if (firstLosses.putIfAbsent(index, loss) == null) {
            timeline.note("a lasting row's document is " + loss);
        }
    }

    @Override
    public void close() {
        closed = true;
    }
}
