package dev.millrace.elasticsearch.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.SettingException;
import dev.millrace.source.emit.KeyedChange;
import dev.millrace.source.poll.engine.PageReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Reads pages of one index's selected documents, from one shard at a time and of a bounded size. It is thread-safe. */
final class ShardSearcher {
    private static final int FIRST_PAGE = 100;
    private static final int GROWTH = 10;
    /** A page may be this many times heavier than planned before it is asked for again, smaller. */
    private static final int TOLERANCE = 8;
    /** A little over the most that a server takes in one request, by default. */
    private static final int MAX_DOCUMENT_BYTES = 101 << 20;

    private final SourceCluster cluster;
    private final PolledIndex index;
    private final DocumentSelection selection;
    private final List<JsonNode> filters;
    private final String transforms;
    private final int pageBytes;
    private volatile int fitting = FIRST_PAGE;

    ShardSearcher(
            SourceCluster cluster, PolledIndex index, DocumentSelection selection, String transforms, int pageBytes) {
        this.transforms = transforms;
        this.cluster = cluster;
        this.index = index;
        this.selection = selection;
        this.pageBytes = pageBytes;
        filters = Stream.of(selection.query(), index.filter())
                .filter(filter -> !filter.isMissingNode())
                .toList();
    }

    PolledIndex index() {
        return index;
    }

    ShardCheckpoints checkpoints() {
        return ShardCheckpoints.of(cluster, index);
    }

    boolean isFiltered() {
        return !filters.isEmpty();
    }

    /** A digest of everything that decides which documents are read and what they become, and of these other facts. */
    String identity(Object... facts) {
        String all = List.of(index.uuid(), filters, selection.includes(), selection.excludes(), List.of(facts))
                .toString();
        return UUID.nameUUIDFromBytes(all.getBytes(UTF_8))
                + PageReader.BEFORE_TRANSFORMS
                + UUID.nameUUIDFromBytes(transforms.getBytes(UTF_8));
    }

    /** How many documents the next page asks for. */
    int size(int maxRows) {
        return Math.min(Math.min(maxRows, index.maxPage()), fitting);
    }

    /** {@code after} is a missing node for the first page. */
    Page page(int shard, List<?> conditions, List<?> sort, JsonNode after, int maxRows) {
        Map<String, Object> body = body(conditions, sort);
        if (!after.isMissingNode()) {
            body.put("search_after", after);
        }
        while (true) {
            int size = size(maxRows);
            body.put("size", size);
            Optional<FoundDocuments> hits =
                    cluster.search(index.name(), shard, body, size == 1 ? MAX_DOCUMENT_BYTES : pageBytes * TOLERANCE);
            if (hits.isPresent()) {
                List<KeyedChange> documents = documentsOf(hits.get());
                return new Page(documents, hits.get().lastSort(), documents.size() >= size);
            } else if (size == 1) {
                throw new SettingException(
                        DocumentSelection.INDICES,
                        "A document of " + index.name()
                                + " is over 100 MB. Leave its large field out with field.exclude.list.");
            }
            fitting = Math.max(1, size / GROWTH);
        }
    }

    /** The caller must have taken {@code readAhead}. */
    PrefetchingScroll scroll(int shard, List<?> conditions, int maxRows, ReadAhead readAhead) {
        Map<String, Object> body = body(conditions, List.of("_doc"));
        body.putAll(Map.of("size", size(maxRows), "track_total_hits", true));
        return new PrefetchingScroll(cluster.scroll(index.name(), shard, body), this, readAhead, pageBytes * TOLERANCE);
    }

    /** Returns the sort values of the hit that has {@code skip} hits before it, or a missing node. */
    JsonNode sortValues(int shard, List<?> conditions, List<?> sort, int skip) {
        Map<String, Object> body = body(conditions, sort);
        body.putAll(Map.of("from", Math.min(skip, index.maxPage() - 1), "size", 1, "_source", false));
        return cluster.search(index.name(), shard, body, MAX_DOCUMENT_BYTES)
                .orElseThrow()
                .lastSort();
    }

    /** Returns the hits' documents, and learns from their size how many fit in a page. */
    List<KeyedChange> documentsOf(FoundDocuments hits) {
        List<KeyedChange> documents = hits.documents();
        if (documents.stream().anyMatch(document -> document.after() == null)) {
            throw new SettingException(
                    DocumentSelection.INDICES,
                    index.name() + " does not keep its documents' _source. Leave it out of " + DocumentSelection.INDICES
                            + ".");
        }
        if (!documents.isEmpty()) {
            long byBytes = (long) pageBytes * documents.size() / hits.bytes();
            fitting = (int) Math.max(1, Math.min(byBytes, Math.max(fitting, (long) documents.size() * GROWTH)));
        }
        return documents;
    }

    private Map<String, Object> body(List<?> conditions, List<?> sort) {
        List<Object> all = new ArrayList<>(conditions);
        all.addAll(filters);
        Map<String, Object> body = new HashMap<>(
                Map.of("query", Map.of("bool", Map.of("filter", all)), "sort", sort, "track_total_hits", false));
        if (!selection.includes().isEmpty() || !selection.excludes().isEmpty()) {
            body.put("_source", Map.of("includes", selection.includes(), "excludes", selection.excludes()));
        }
        return body;
    }

    /** A page is {@code full} if more documents may follow. */
    record Page(List<KeyedChange> documents, JsonNode lastSort, boolean full) {}
}
