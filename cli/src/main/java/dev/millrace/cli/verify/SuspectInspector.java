package dev.millrace.cli.verify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.preview.RenderedRow;
import dev.millrace.cli.search.IndexedDocument;
import dev.millrace.cli.search.IngestSimulator.Stored;
import dev.millrace.cli.verify.SuspectRecheck.Observation;
import dev.millrace.sink.api.PreviewDocument;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.source.api.TableRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks at suspects again: it reads the row by its key and the document by its id, and compares them by value. */
final class SuspectInspector implements SuspectRecheck.Observer {
    private static final String ROUTING = "_routing";

    private final VerifyContext context;
    private final Map<String, PipelineTable> tables;
    private final Map<String, Set<String>> unstableFields = new TreeMap<>();

    /** One document of one row. */
    private record Slot(String key, @Nullable DocumentAddress address) {}

    SuspectInspector(VerifyContext context, Map<String, PipelineTable> tables) {
        this.context = context;
        this.tables = tables;
    }

    /** The fields of each table that were not compared, because their values do not depend on the row alone. */
    Map<String, Set<String>> unstableFields() {
        return unstableFields;
    }

    @Override
    public List<Observation> look(List<Difference> suspects) {
        Map<Difference, Observation> seen = new HashMap<>();
        lookAtDocuments(suspects.stream().filter(one -> !one.kind().hasRow()).toList(), seen);
        suspects.stream()
                .filter(one -> one.kind().hasRow())
                .collect(Collectors.groupingBy(Difference::table))
                .forEach((name, some) -> lookAtRows(Objects.requireNonNull(tables.get(name)), some, seen));
        Waiting.pause(context.rowThrottle().restAfter(suspects.size()));
        return suspects.stream()
                .map(one -> seen.getOrDefault(one, Observation.GONE))
                .toList();
    }

    private void lookAtDocuments(List<Difference> suspects, Map<Difference, Observation> seen) {
        context.index().get(suspects.stream().map(Difference::address).toList(), true, (whole, i) -> {
            Difference was = suspects.get(i);
            IndexedDocument hit = whole.partOf(
                    Objects.requireNonNull(tables.get(was.table()))
                            .rows()
                            .origin()
                            .inDocuments(),
                    List.of());
            // A document with another routing is another copy, which happens to be in the same shard.
            if (hit != null && hit.address().equals(was.address())) {
                Difference now = Difference.ofDocument(was.kind(), was.table(), was.address(), hit.version());
                seen.put(was, new Observation(now, 0, hit.isUnedited(hit.source()), null));
            }
        });
    }

    private void lookAtRows(PipelineTable table, List<Difference> suspects, Map<Difference, Observation> seen) {
        table.rows().forKeys(suspects, Difference::key, (some, batch) -> compare(table, some, batch, seen));
    }

    /** A suspect whose row is gone, or whose document has moved, has been written since the scan, and is left out. */
    private void compare(
            PipelineTable table, List<Difference> suspects, TableRows.Batch rows, Map<Difference, Observation> seen) {
        String name = table.name();
        Map<Slot, Stored> expected = expected(table, rows);
        List<Difference> toFetch = new ArrayList<>();
        List<ObjectNode> sources = new ArrayList<>();
        for (Difference suspect : suspects) {
            Stored stored = expected.getOrDefault(
                    new Slot(suspect.key(), null), expected.get(new Slot(suspect.key(), suspect.address())));
            if (stored != null && stored.rejection() != null) {
                Difference rejected = Difference.rejected(name, suspect.key(), suspect.address(), stored.rejection());
                seen.put(suspect, new Observation(rejected, 0, false, null));
            } else if (stored != null && stored.source() != null) {
                ObjectNode source = comparable(name, stored.source());
                toFetch.add(suspect);
                sources.add(source);
                Difference missing = Difference.missing(name, suspect.key(), suspect.address());
                seen.put(suspect, new Observation(missing, source.hashCode(), true, null));
            }
        }
        context.index().get(toFetch.stream().map(Difference::address).toList(), false, (whole, i) -> {
            Difference suspect = toFetch.get(i);
            // An ingest pipeline's output is expected of the row, although the table's part does not list it.
            IndexedDocument hit = whole.partOf(
                    table.rows().origin().inDocuments(),
                    sources.get(i).propertyStream().map(Map.Entry::getKey).toList());
            if (hit != null) {
                seen.put(suspect, compare(table, suspect, sources.get(i), hit));
            }
        });
    }

    private Observation compare(PipelineTable table, Difference suspect, ObjectNode expected, IndexedDocument hit) {
        ObjectNode found = hit.source();
        boolean byPipeline = hit.isUnedited(found);
        PreviewDocument.alignNames(found, expected);
        List<String> fields = new ArrayList<>(DocumentDiff.differing(
                expected, comparable(suspect.table(), found), table.rows().isJoined()));
        DocumentAddress wanted = suspect.address();
        fields.removeIf(field -> DocumentDiff.isSameVector(expected.path(field), found.path(field))
                && context.ingest().settings(wanted.index()).isVector(field));
        boolean aliasMayRoute =
                wanted.routing() == null && !wanted.index().equals(hit.address().index());
        if (!aliasMayRoute && !Objects.equals(wanted.routing(), hit.address().routing())) {
            fields.add(ROUTING);
        }
        var stale = new Difference(DifferenceKind.STALE, suspect.table(), suspect.key(), wanted, hit.version(), fields);
        return new Observation(fields.isEmpty() ? null : stale, expected.hashCode(), byPipeline, hit.address());
    }

    /**
     * The documents that the rows should have. If a step may add a field, such as the time, two renderings reveal it.
     */
    private Map<Slot, Stored> expected(PipelineTable table, TableRows.Batch rows) {
        List<RenderedRow> renderings = table.render(rows);
        Map<Slot, Stored> expected = stored(renderings);
        boolean ingested = renderings.stream()
                .flatMap(row -> row.documents().stream())
                .anyMatch(write -> !context.ingest().pipelines(write).isEmpty());
        if (ingested || !table.source().path().isPlain()) {
            stored(table.renderDifferently(rows)).forEach((slot, other) -> {
                Stored one = expected.get(slot);
                if (one != null && one.source() != null && other.source() != null) {
                    DocumentDiff.differing(one.source(), other.source(), false)
                            .forEach(field -> unstableFields
                                    .computeIfAbsent(table.name(), unused -> new TreeSet<>())
                                    .add(field));
                }
            });
        }
        return expected;
    }

    /** A row that is rejected as a whole has a slot without an address. */
    private Map<Slot, Stored> stored(List<RenderedRow> rows) {
        Map<Slot, Stored> stored = new HashMap<>();
        List<Slot> slots = new ArrayList<>();
        List<PreviewDocument> writes = new ArrayList<>();
        for (RenderedRow row : rows) {
            if (row.rejection() != null) {
                stored.put(new Slot(row.key(), null), new Stored(null, row.rejection()));
            }
            row.documents().forEach(write -> slots.add(new Slot(row.key(), write.address())));
            writes.addAll(row.documents());
        }
        List<Stored> results = context.ingest().stored(writes);
        for (int i = 0; i < slots.size(); i++) {
            stored.put(slots.get(i), results.get(i));
        }
        return stored;
    }

    private ObjectNode comparable(String name, ObjectNode document) {
        document.remove(OriginField.NAME);
        document.remove(unstableFields.getOrDefault(name, Set.of()));
        context.options().ignoredFields().forEach(path -> DocumentDiff.remove(document, path));
        return document;
    }
}
