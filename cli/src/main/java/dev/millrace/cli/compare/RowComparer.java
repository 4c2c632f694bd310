package dev.millrace.cli.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.preview.RenderedRow;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.IndexedDocument;
import dev.millrace.cli.search.IngestSimulator;
import dev.millrace.core.Json;
import dev.millrace.sink.api.PreviewDeletion;
import dev.millrace.sink.api.PreviewDocument;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.source.api.TableRows;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads rows by their keys and documents by their ids, and compares them by value. It is not thread-safe. */
public final class RowComparer {
    private static final String ROUTING = "_routing";

    private final IndexClient index;
    private final IngestSimulator ingest;
    private final List<String> ignoredFields;
    private final Map<String, Set<String>> unstableFields = new TreeMap<>();

    /** One document of the row at a place in its batch. */
    private record Slot(int row, PreviewDocument write, IngestSimulator.Stored stored) {}

    public RowComparer(IndexClient index, IngestSimulator ingest, List<String> ignoredFields) {
        this.index = index;
        this.ingest = ingest;
        this.ignoredFields = ignoredFields;
    }

    public RowComparer(IndexClient index) {
        this(index, new IngestSimulator(index), List.of());
    }

    /** The fields of each table that were not compared, because their values do not depend on the row alone. */
    public Map<String, Set<String>> unstableFields() {
        return unstableFields;
    }

    /** Says why a table's documents cannot be compared with its rows, judging by some rows and their destinations. */
    public Optional<String> whyIncomparable(
            PipelineTable table, TableRows.Batch sample, Collection<Destination> destinations) {
        if (!table.hasStableAddresses(sample)) {
            return Optional.of(
                    "Its documents' index, id or routing depend on more than the row, such as on a record's offset or"
                            + " time. Build them from the key and the row's fields.");
        }
        return destinations.stream()
                .map(destination -> ingest.settings(destination.indices()).sourceProblem())
                .filter(Objects::nonNull)
                .findFirst();
    }

    /** Compares those of the keys that have a row. A row's own key may differ from the given one as its collation allows. */
    public List<ComparedRow> compare(PipelineTable table, List<String> keys) {
        List<ComparedRow> rows = new ArrayList<>();
        table.rows().forKeys(keys, Function.identity(), (unused, batch) -> rows.addAll(compare(table, batch)));
        return rows;
    }

    /** Compares one key whether or not it has a row, and also finds the documents that it should not have. */
    public ComparedRow compareWithStrays(PipelineTable table, String key) {
        ComparedRow row =
                compare(table, List.of(key)).stream().findFirst().orElse(new ComparedRow(key, null, null, List.of()));
        List<ComparedDocument> documents = new ArrayList<>(row.documents());
        for (PreviewDeletion deletion : table.deletions(row.key())) {
            Destination place = deletion.destination();
            List<DocumentAddress> addresses = deletion.address() != null
                    ? List.of(deletion.address())
                    : index.findRow(place, String.valueOf(deletion.row()));
            index.get(addresses, false, (whole, i) -> {
                IndexedDocument hit = whole.partOf(place.table(), List.of());
                if (hit != null
                        && hit.origin().path(OriginField.TABLE).asText().equals(place.table())
                        && documents.stream()
                                .noneMatch(one -> one.found() != null
                                        && one.found().address().equals(hit.address()))) {
                    documents.add(new ComparedDocument(hit.address(), null, hit, List.of()));
                }
            });
        }
        return new ComparedRow(row.key(), row.values(), row.rejection(), documents);
    }

    public List<ComparedRow> compare(PipelineTable table, TableRows.Batch batch) {
        List<RenderedRow> rendered = table.render(batch);
        List<Slot> slots = slots(rendered);
        findUnstableFields(table, batch, slots);
        List<@Nullable IndexedDocument> found = new ArrayList<>(Collections.nCopies(slots.size(), null));
        index.get(slots.stream().map(slot -> slot.write.address()).toList(), false, (whole, i) -> found.set(i, whole));

        List<ComparedRow> rows = new ArrayList<>();
        for (int row = 0, at = 0; row < rendered.size(); row++) {
            String rejection = rendered.get(row).rejection();
            List<ComparedDocument> documents = new ArrayList<>();
            for (; at < slots.size() && slots.get(at).row == row; at++) {
                Slot slot = slots.get(at);
                ObjectNode expected = slot.stored.source();
                rejection = rejection == null ? slot.stored.rejection() : rejection;
                if (expected != null) {
                    documents.add(compare(table, slot.write, comparable(table, expected), found.get(at)));
                }
            }
            JsonNode values = Json.treeOrMissing(batch.json(row), batch.json(row).length);
            rows.add(new ComparedRow(batch.key(row), values, rejection, documents));
        }
        return rows;
    }

    private ComparedDocument compare(
            PipelineTable table, PreviewDocument write, ObjectNode expected, @Nullable IndexedDocument whole) {
        DocumentAddress wanted = write.address();
        // An ingest pipeline's output is expected of the row, although the table's part does not list it.
        IndexedDocument hit = whole == null
                ? null
                : whole.partOf(
                        write.destination().table(),
                        expected.propertyStream().map(Map.Entry::getKey).toList());
        if (hit == null) {
            return new ComparedDocument(wanted, expected, null, List.of());
        }
        ObjectNode found = hit.source();
        PreviewDocument.alignNames(found, expected);
        List<String> fields = new ArrayList<>(DocumentDiff.differing(
                expected, comparable(table, found), table.rows().isJoined()));
        fields.removeIf(field -> DocumentDiff.isSameVector(expected.path(field), found.path(field))
                && ingest.settings(wanted.index()).isVector(field));
        boolean aliasMayRoute =
                wanted.routing() == null && !wanted.index().equals(hit.address().index());
        if (!aliasMayRoute && !Objects.equals(wanted.routing(), hit.address().routing())) {
            fields.add(ROUTING);
        }
        return new ComparedDocument(wanted, expected, hit, fields);
    }

    /** If a step may add a field, such as the time, a second rendering reveals it. */
    private void findUnstableFields(PipelineTable table, TableRows.Batch batch, List<Slot> slots) {
        if (table.source().path().isPlain()
                && slots.stream().allMatch(slot -> ingest.pipelines(slot.write).isEmpty())) {
            return;
        }
        Map<List<Object>, Slot> byPlace = new HashMap<>();
        slots.forEach(slot -> byPlace.put(List.of(slot.row, slot.write.address()), slot));
        for (Slot other : slots(table.renderDifferently(batch))) {
            Slot one = byPlace.get(List.<Object>of(other.row, other.write.address()));
            if (one != null && one.stored.source() != null && other.stored.source() != null) {
                DocumentDiff.differing(one.stored.source(), other.stored.source(), false)
                        .forEach(field -> unstableFields
                                .computeIfAbsent(table.name(), unused -> new TreeSet<>())
                                .add(field));
            }
        }
    }

    private List<Slot> slots(List<RenderedRow> rows) {
        Iterator<IngestSimulator.Stored> stored = ingest.stored(
                        rows.stream().flatMap(row -> row.documents().stream()).toList())
                .iterator();
        List<Slot> slots = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            for (PreviewDocument write : rows.get(row).documents()) {
                slots.add(new Slot(row, write, stored.next()));
            }
        }
        return slots;
    }

    private ObjectNode comparable(PipelineTable table, ObjectNode document) {
        document.remove(OriginField.NAME);
        document.remove(unstableFields.getOrDefault(table.name(), Set.of()));
        ignoredFields.forEach(path -> DocumentDiff.remove(document, path));
        return document;
    }
}
