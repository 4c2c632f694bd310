package dev.millrace.source.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.DocumentStore;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.RequestFailedException;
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
 * The search cluster. It rejects some values, lets another program raise versions, and tells of each document that a
 * sweep removes.
 */
public final class ModelIndex implements DocumentStore {
    private static final WriteOutcome REJECTED =
            new WriteOutcome(WriteOutcome.Verdict.REJECT, "The value does not fit.");

    /** A document: the row's value, and the record that it came from. */
    record Stored(TableId table, int key, int value, long seq, int partition, long version) {}

    /** Whether it rejects every value that is a multiple of five. */
    boolean isPicky;

    private final Random random;
    private final Consumer<Stored> whenSwept;
    private final Map<DocumentAddress, Stored> documents = new LinkedHashMap<>();
    private final Map<DocumentAddress, Long> tombstones = new HashMap<>();

    ModelIndex(Random random, Consumer<Stored> whenSwept) {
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
        documents.replaceAll((address, old) -> new Stored(
                old.table,
                old.key,
                old.value,
                old.seq,
                old.partition,
                old.version + 2 * random.nextInt(5000) + (old.version + 1) % 2));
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
    public void refresh(String indices) {}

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
        for (StoredDocument copy : matching(purge.destination(), purge.spans())) {
            Stored stored = documents.get(copy.address());
            pages.accept(List.of(copy));
            if (!documents.containsKey(copy.address())) {
                whenSwept.accept(stored);
            }
        }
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
        int value = action.document() == null
                ? 0
                : Json.parse(new String(action.document().json(), UTF_8))
                        .path("v")
                        .asInt();
        if (isPicky && value > 0 && value % 5 == 0) {
            return REJECTED;
        }
        long version = action.version().number();
        long held =
                documents.containsKey(address) ? documents.get(address).version : tombstones.getOrDefault(address, -1L);
        if (version < held || (version == held && action.version().rule() == ExternalVersion.Rule.LOWER)) {
            return WriteOutcome.conflict(held);
        } else if (action.document() == null) {
            documents.remove(address);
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
                            version));
        }
        return WriteOutcome.DONE;
    }

    private StoredDocument copy(DocumentAddress address) {
        Stored stored = documents.get(address);
        return new StoredDocument(address, stored.version, stored.seq, address.index(), null);
    }
}
