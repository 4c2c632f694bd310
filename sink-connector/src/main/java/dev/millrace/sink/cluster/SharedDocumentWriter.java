package dev.millrace.sink.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.elasticsearch.MultiGet;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchHits;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.flow.BulkAction;
import dev.millrace.sink.flow.ExternalVersion;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.SharedDocument;
import dev.millrace.sink.flow.SinkDocument;
import dev.millrace.sink.flow.WriteOutcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes tables' parts of shared documents. It reads each document, merges the part, and writes the result at the next
 * version. Any write in between has taken that version, so the index refuses ours and we begin again.
 * The same happens if a replica that lags has given us an older version.
 *
 * <p>Such versions say nothing of seqs. So when a document goes, each table's last seq is left as the version of a delete
 * at a <i>tombstone id</i>, which no document has. The index remembers that for as long as the document's own delete.
 */
record SharedDocumentWriter(SearchClient client, IndexPreparer indices) {
    private static final int ATTEMPTS = 6;

    /** Sends whole actions as they are, and partial ones merged. An outcome is stale only if its table has a later record there. */
    List<WriteOutcome> write(List<BulkAction> actions, Function<List<BulkAction>, List<WriteOutcome>> bulks) {
        if (actions.stream().noneMatch(BulkAction::isPartial)) {
            return bulks.apply(actions);
        }
        List<WriteOutcome> outcomes = new ArrayList<>(Collections.nCopies(actions.size(), WriteOutcome.DONE));
        // For each action that is still due, the version that the index held at its last attempt.
        Map<Integer, Long> due = new LinkedHashMap<>();
        IntStream.range(0, actions.size()).forEach(i -> due.put(i, 0L));
        for (int attempt = 0; attempt < ATTEMPTS && !due.isEmpty(); attempt++) {
            attempt(actions, due, outcomes, bulks);
        }
        due.keySet()
                .forEach(i -> outcomes.set(
                        i,
                        new WriteOutcome(
                                WriteOutcome.Verdict.RETRY,
                                "Other writers keep changing the document with id "
                                        + actions.get(i).address().id() + " in "
                                        + actions.get(i).address().index() + ", or a replica lags.")));
        return outcomes;
    }

    private void attempt(
            List<BulkAction> actions,
            Map<Integer, Long> due,
            List<WriteOutcome> outcomes,
            Function<List<BulkAction>, List<WriteOutcome>> bulks) {
        Map<Integer, SearchHits.Hit> found = read(actions, due.keySet());
        // A version without a document is that of a delete, unless the document has yet to reach the replica.
        Map<Integer, DocumentAddress> missing = new LinkedHashMap<>();
        due.forEach((i, held) -> {
            if (held > 0 && !found.containsKey(i)) {
                missing.put(i, actions.get(i).address());
            }
        });
        Set<Integer> lagging = new PrimaryLookup(client).existing(missing);
        missing.keySet().removeAll(lagging);
        Set<Integer> late = lateWrites(actions, List.copyOf(missing.keySet()), bulks);
        List<BulkAction> bulk = new ArrayList<>();
        Map<Integer, Integer> places = new LinkedHashMap<>();
        due.forEach((i, held) -> {
            if (lagging.contains(i)) {
                return;
            }
            BulkAction action = actions.get(i);
            BulkAction merged =
                    !action.isPartial() ? action : late.contains(i) ? null : merge(action, found.get(i), held, bulk);
            if (merged == null) {
                outcomes.set(i, WriteOutcome.STALE);
            } else {
                places.put(i, bulk.size());
                bulk.add(merged);
            }
        });
        due.keySet().retainAll(lagging);
        List<WriteOutcome> sent = bulk.isEmpty() ? List.of() : bulks.apply(bulk);
        places.forEach((i, place) -> {
            WriteOutcome outcome = sent.get(place);
            outcomes.set(i, outcome);
            if (outcome.verdict() == WriteOutcome.Verdict.STALE
                    && actions.get(i).isPartial()) {
                due.put(i, outcome.heldVersion());
            }
        });
    }

    /** Returns null if there is nothing to do. Any deletes at tombstone ids are added to {@code bulk}. */
    private @Nullable BulkAction merge(
            BulkAction action, SearchHits.@Nullable Hit found, long held, List<BulkAction> bulk) {
        DocumentAddress address = action.address();
        long version = found == null ? held : found.version();
        SharedDocument document =
                new SharedDocument(found == null ? null : found.source(), version, indices.columns(address.index()));
        boolean hadRows = document.hasRows();
        SinkDocument row = action.document();
        boolean isChanged = action.write() == null
                ? document.remove(Objects.requireNonNull(action.removes()))
                : document.write(
                        action.write(),
                        address,
                        row == null ? null : row.content(indices.fieldNames(address.index(), row.shape())));
        if (!isChanged) {
            return null;
        }
        // A document that only other programs have written is theirs. An absent one is deleted too, to bar a late
        // write.
        boolean goes = !document.hasRows() && (hadRows || found == null);
        if (goes) {
            document.parts().stream()
                    .filter(part -> part.version() > 0)
                    .forEach(part -> bulk.add(tombstone(address, part.table(), part.version() + 1)));
        }
        return new BulkAction(
                address,
                new ExternalVersion(ExternalVersion.Rule.LOWER, version + 1),
                action.write(),
                action.removes(),
                goes ? null : document.source(indices.revision(address.index())));
    }

    /** Of these writes to documents that have been deleted lately, returns those from before their table's delete. */
    private static Set<Integer> lateWrites(
            List<BulkAction> actions, List<Integer> afterDelete, Function<List<BulkAction>, List<WriteOutcome>> bulks) {
        List<Integer> asked = afterDelete.stream()
                .filter(i -> actions.get(i).document() != null
                        && !actions.get(i).version().isNone())
                .toList();
        if (asked.isEmpty()) {
            return Set.of();
        }
        List<WriteOutcome> answers = bulks.apply(asked.stream()
                .map(actions::get)
                .map(action -> tombstone(
                        action.address(),
                        Objects.requireNonNull(action.write()).destination().table(),
                        action.version().number()))
                .toList());
        RequestFailedException.throwUnlessSettled(answers);
        return IntStream.range(0, asked.size())
                .filter(i -> actions.get(asked.get(i))
                        .version()
                        .isOlderThan(answers.get(i).heldVersion()))
                .mapToObj(asked::get)
                .collect(Collectors.toSet());
    }

    private static BulkAction tombstone(DocumentAddress document, String table, long version) {
        String id = "millrace-deleted-" + UUID.nameUUIDFromBytes((table + "\n" + document.id()).getBytes(UTF_8));
        return new BulkAction(
                new DocumentAddress(document.index(), id, document.routing()),
                new ExternalVersion(ExternalVersion.Rule.NOT_HIGHER, version),
                null,
                null,
                null);
    }

    private Map<Integer, SearchHits.Hit> read(List<BulkAction> actions, Set<Integer> positions) {
        List<MultiGet.Key> keys = positions.stream()
                .filter(i -> actions.get(i).isPartial())
                .map(i -> {
                    DocumentAddress address = actions.get(i).address();
                    return new MultiGet.Key(i, address.index(), address.id(), address.routing());
                })
                .toList();
        Map<Integer, SearchHits.Hit> found = new HashMap<>();
        for (MultiGet get = new MultiGet(client, keys, null); !get.isDone(); ) {
            get.next().forEach((key, hit) -> found.put(key.tag(), hit));
        }
        return found;
    }
}
