package dev.millrace.sink.cluster;

import static java.util.Objects.requireNonNull;

import dev.millrace.elasticsearch.MultiGet;
import dev.millrace.elasticsearch.RawSearchReply;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.sink.flow.DocumentPart;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.rebuild.DocumentPages;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads the hashes and seqs of documents. It asks for doc values alone, which cost a tenth of the stored source. */
record HashLookup(SearchClient client) {
    private static final String HASH = OriginField.path(OriginField.HASH);
    private static final String SEQ = OriginField.path(OriginField.SEQ_VALUE);

    /** No more hits fit into one search by default. */
    private static final int PAGE_SIZE = 10_000;

    /** Matches the documents whose seq {@link #scanSeqs} can read. Those of the first release and shared ones lack it. */
    static final Object HAS_SEQ_VALUE = Map.of("exists", Map.of("field", SEQ));

    /** Looks for the ids in all shards, since the hash itself says whether a document has the right routing. */
    Map<Long, Long> seqsByHash(String index, List<RowWrite> writes) {
        List<String> ids = writes.stream()
                .map(write -> requireNonNull(write.address()).id())
                .toList();
        Map<Long, Long> seqs = new HashMap<>();
        if (writes.get(0).destination().upserts()) {
            readParts(index, writes, seqs);
            return seqs;
        }
        for (int from = 0; from < ids.size(); from += PAGE_SIZE) {
            List<String> page = ids.subList(from, Math.min(ids.size(), from + PAGE_SIZE));
            Object query = DocumentFinder.bool("filter", List.of(Map.of("ids", Map.of("values", page)), HAS_SEQ_VALUE));
            RawSearchReply reply = client.fetch(
                            "search " + index,
                            SearchClient.path(index, "_search"),
                            Map.of("allow_partial_search_results", "false"),
                            docValues(query, page.size(), List.of(HASH, SEQ)),
                            SearchClient.MAX_DOCUMENT_BYTES,
                            byte[]::new)
                    .orElseThrow();
            for (SearchHits.Hit hit : SearchHits.of(reply).all()) {
                if (hit.numbers().containsKey(HASH)) {
                    seqs.put(hit.numbers().get(HASH), hit.numbers().get(SEQ));
                }
            }
        }
        return seqs;
    }

    /** Hands over the seqs of the documents that match, a page at a time. */
    void scanSeqs(String indices, Object query, Consumer<List<Long>> pages) {
        Object search =
                docValues(DocumentFinder.bool("filter", List.of(query, HAS_SEQ_VALUE)), PAGE_SIZE, List.of(SEQ));
        DocumentPages.forEach(
                client,
                indices,
                Map.of(),
                search,
                page -> pages.accept(page.stream()
                        .map(hit -> requireNonNull(hit.numbers().get(SEQ)))
                        .toList()));
    }

    /** A shared document has a hash for each table, which only its source holds. */
    private void readParts(String index, List<RowWrite> writes, Map<Long, Long> seqs) {
        List<MultiGet.Key> keys = writes.stream()
                .map(write -> requireNonNull(write.address()))
                .map(address -> new MultiGet.Key(0, index, address.id(), address.routing()))
                .toList();
        for (MultiGet get = new MultiGet(client, keys, OriginField.NAME); !get.isDone(); ) {
            get.next().values().stream()
                    .flatMap(hit -> DocumentPart.allIn(hit.parseSource().path(OriginField.NAME), 0, List.of()).stream())
                    .filter(part -> part.hash() != null)
                    .forEach(part -> seqs.put(part.hash(), part.seq()));
        }
    }

    private static Object docValues(Object query, int size, List<String> fields) {
        return Map.of(
                "query",
                query,
                "size",
                size,
                "sort",
                "_doc",
                "_source",
                false,
                "stored_fields",
                "_none_",
                "docvalue_fields",
                fields);
    }
}
