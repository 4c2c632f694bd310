package dev.millrace.source.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.DocumentStore;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.RowWrite;
import dev.millrace.sink.flow.SinkDocument;
import dev.millrace.sink.flow.StoredDocument;
import dev.millrace.sink.flow.WriteFence;
import dev.millrace.sink.flow.WriteOutcome;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.testbed.Json;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * The search cluster. It rejects some values, lets other programs edit documents, searches only what was refreshed, and tells of each document that a
 * sweep removes.
 */
public final class ModelIndex implements DocumentStore {
    private static final WriteOutcome REJECTED =
            new WriteOutcome(WriteOutcome.Verdict.REJECT, "The value does not fit.");

    /** A document: the row's value, and the record that it came from. One of the first release has no hash. */
    record Stored(TableId table, int key, int value, long seq, int partition, long version, Long hash) {
        Stored with(int otherValue, long otherVersion) {
            return new Stored(table, key, otherValue, seq, partition, otherVersion, hash);
        }
    }

    /** Whether it rejects every value that is a multiple of five. */
    boolean isPicky;

    /** Whether documents are still written as the first release did, without a hash. */
    boolean omitsHashes;

    private final Random random;
    private final Consumer<Stored> whenSwept;
    private final Map<DocumentAddress, Stored> documents = new LinkedHashMap<>();
    private final Map<DocumentAddress, Long> tombstones = new HashMap<>();
    private final Map<DocumentAddress, Stored> searchable = new LinkedHashMap<>();
    private final Flaw flaw;

    ModelIndex(Random random, Flaw flaw, Consumer<Stored> whenSwept) {
        this.flaw = flaw;
        this.random = random;
        this.whenSwept = whenSwept;
    }

    Map<Integer, Integer> rows(TableId table) {
        Map<Integer, Integer> rows = new TreeMap<>();
        documents.values().stream().filter(one -> one.table.equals(table)).forEach(one -> rows.put(one.key, one.value));
        return rows;
    }

    void forgetDeletes() {
        tombstones.clear();
    }

    /** As many updates by another program do. */
    void raiseVersions() {
        documents.replaceAll(
                (address, old) -> old.with(old.value, old.version + 2 * random.nextInt(5000) + (old.version + 1) % 2));
    }

    /** An edit leaves the hash as it is. */
    void editByHand() {
        documents.replaceAll((address, old) -> old.with(-1, old.version + 1 + old.version % 2));
    }

    /** The server refreshes by itself now and then. */
    void refreshAll() {
        searchable.clear();
        searchable.putAll(documents);
    }

    @Override
    public List<WriteOutcome> apply(List<BulkAction> actions, WriteFence.Permit permit) {
        if (random.nextInt(20) == 0) {
            throw new RequestFailedException(WriteOutcome.Verdict.RETRY, "No answer.");
        }
        return actions.stream().map(this::apply).toList();
    }

    @Override
    public Map<DocumentAddress, StoredDocument> get(Collection<DocumentAddress> addresses) {
        return addresses.stream().filter(documents::containsKey).collect(Collectors.toMap(one -> one, this::copy));
    }

    @Override
    public void refresh(String indices) {
        if (flaw != Flaw.LOOKUP_WITHOUT_REFRESH) {
            refreshIndex(indices);
        }
    }

    private void refreshIndex(String index) {
        searchable.keySet().removeIf(address -> address.index().equals(index));
        documents.forEach((address, stored) ->
                searchable.compute(address, (unused, old) -> address.index().equals(index) ? stored : old));
    }

    @Override
    public boolean needsEveryWrite(RowWrite write) {
        return false;
    }

    @Override
    public Map<Long, Long> seqsByHash(String index, List<RowWrite> writes) {
        Map<Long, Long> seqs = new HashMap<>();
        for (RowWrite write : writes) {
            Stored found = searchable.get(write.address());
            if (found == null) {
                continue;
            }
            boolean matchesWrongly = found.hash == null
                    ? flaw == Flaw.MISSING_HASH_MATCHES
                    : flaw == Flaw.HASH_WITHOUT_PARTITION && found.value == valueOf(write.document());
            if (matchesWrongly || found.hash != null) {
                seqs.put(matchesWrongly ? write.hash() : found.hash, found.seq);
            }
        }
        return seqs;
    }

    @Override
    public List<StoredDocument> find(Destination destination, Collection<String> rows) {
        throw new AssertionError("No row of the model changes its address");
    }

    @Override
    public long count(Destination destination, List<IndexSweep.Span> spans) {
        return matching(destination, spans).size();
    }

    @Override
    public void scan(IndexSweep purge, Consumer<List<StoredDocument>> pages) {
        refreshIndex(purge.destination().indices());
        pages.accept(matching(purge.destination(), purge.spans()).stream()
                .filter(copy ->
                        flaw == Flaw.SWEEP_IGNORES_SKIPPED || !purge.terms().wasSkipped(copy.seq()))
                .toList());
    }

    private List<StoredDocument> matching(Destination destination, List<IndexSweep.Span> spans) {
        return documents.entrySet().stream()
                .filter(one -> one.getKey().index().equals(destination.indices()))
                .filter(one -> spans.stream().anyMatch(span -> contains(span, one.getValue())))
                .map(one -> copy(one.getKey()))
                .toList();
    }

    private static boolean contains(IndexSweep.Span span, Stored document) {
        return document.partition >= span.firstPartition()
                && document.partition <= span.lastPartition()
                && document.seq >= span.from()
                && document.seq < span.below();
    }

    private WriteOutcome apply(BulkAction action) {
        DocumentAddress address = action.address();
        int value = action.document() == null ? 0 : valueOf(action.document());
        if (isPicky && value > 0 && value % 5 == 0) {
            return REJECTED;
        }
        long version = action.version().number();
        long held =
                documents.containsKey(address) ? documents.get(address).version : tombstones.getOrDefault(address, -1L);
        if (version < held || (version == held && action.version().rule() == ExternalVersion.Rule.LOWER)) {
            return WriteOutcome.conflict(held);
        } else if (action.document() == null) {
            Stored removed = documents.remove(address);
            if (removed != null && action.removes() != null) {
                whenSwept.accept(removed);
            }
            tombstones.put(address, version);
        } else {
            TableId table = new TableId("db", address.index().substring("p.db.".length()));
            documents.put(
                    address,
                    new Stored(
                            table,
                            Integer.parseInt(address.id()),
                            value,
                            action.document().seq(),
                            action.write().recordRef().partition().partition(),
                            version,
                            omitsHashes ? null : action.write().hash()));
        }
        return WriteOutcome.DONE;
    }

    private static int valueOf(SinkDocument document) {
        return Json.parse(new String(document.json(), UTF_8)).path("v").asInt();
    }

    private StoredDocument copy(DocumentAddress address) {
        Stored stored = documents.get(address);
        return new StoredDocument(address, stored.version, stored.seq, address.index(), null);
    }
}
