package dev.millrace.cli.verify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.preview.RenderedRow;
import dev.millrace.cli.search.IndexedDocument;
import dev.millrace.cli.search.IngestSimulator.Stored;
import dev.millrace.sink.api.PreviewDocument;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.source.api.TableRows;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks at suspects one by one: the row by its key, the document by its id, and the two by value. */
final class SuspectInspector implements SuspectRecheck.Witness {
    private static final String ROUTING = "_routing";

    private final VerifyContext bench;
    private final Map<String, PipelineTable> subjects;
    private final Map<String, Set<String>> unsteadyFields = new TreeMap<>();

    /** One document of one row. */
    private record Slot(String key, @Nullable DocumentAddress address) {}

    SuspectInspector(VerifyContext bench, Map<String, PipelineTable> subjects) {
        this.bench = bench;
        this.subjects = subjects;
    }

    /** By table, the fields that were left out because the row does not decide them. */
    Map<String, Set<String>> unsteadyFields() {
        return unsteadyFields;
    }

    @Override
    public List<Observation> look(List<Difference> suspects) {
        List<Observation> sightings = new ArrayList<>(Collections.nCopies(suspects.size(), Observation.GONE));
        Map<String, List<Integer>> byTable = IntStream.range(0, suspects.size())
                .boxed()
                .collect(Collectors.groupingBy(
                        i -> suspects.get(i).kind().hasRow() ? suspects.get(i).table() : ""));
        byTable.forEach((table, places) -> {
            List<Difference> some = places.stream().map(suspects::get).toList();
            List<Observation> seen =
                    table.isEmpty() ? documents(some) : rows(Objects.requireNonNull(subjects.get(table)), some);
            for (int i = 0; i < places.size(); i++) {
                sightings.set(places.get(i), seen.get(i));
            }
        });
        Waiting.pause(bench.rowPace().restAfter(suspects.size()));
        return sightings;
    }

    private List<Observation> documents(List<Difference> suspects) {
        List<Observation> sightings = new ArrayList<>(Collections.nCopies(suspects.size(), Observation.GONE));
        bench.index().get(suspects.stream().map(Difference::address).toList(), true, (hit, i) -> {
            Difference was = suspects.get(i);
            // Under another routing it is another copy, in the same shard.
            if (hit.address().equals(was.address())) {
                Difference now = Difference.ofDocument(was.kind(), was.table(), was.address(), hit.version());
                sightings.set(i, new Observation(now, 0, hit.isUnedited(hit.source()), null));
            }
        });
        return sightings;
    }

    private List<Observation> rows(PipelineTable subject, List<Difference> suspects) {
        List<Observation> sightings = new ArrayList<>();
        subject.rows().forKeys(suspects.stream().map(Difference::key).toList(), (batch, keyCount) -> {
            int done = sightings.size();
            sightings.addAll(compare(subject, suspects.subList(done, done + keyCount), batch));
        });
        return sightings;
    }

    /** A row that is gone, or whose document has moved, has been written since the scan. */
    private List<Observation> compare(PipelineTable subject, List<Difference> suspects, TableRows.Batch rows) {
        String table = subject.name();
        Map<Slot, Stored> expected = expected(subject, rows);
        List<Observation> sightings = new ArrayList<>();
        List<Integer> places = new ArrayList<>();
        List<ObjectNode> sources = new ArrayList<>();
        for (Difference suspect : suspects) {
            Stored stored = expected.getOrDefault(
                    new Slot(suspect.key(), null),
                    expected.getOrDefault(new Slot(suspect.key(), suspect.address()), new Stored(null, null)));
            if (stored.rejection() != null) {
                Difference rejected = new Difference(
                        DifferenceKind.REJECTED,
                        table,
                        suspect.key(),
                        suspect.address(),
                        Difference.ABSENT,
                        List.of(stored.rejection()));
                sightings.add(new Observation(rejected, 0, false, null));
            } else if (stored.source() == null) {
                sightings.add(Observation.GONE);
            } else {
                ObjectNode source = comparable(table, stored.source());
                places.add(sightings.size());
                sources.add(source);
                Difference missing = Difference.missing(table, suspect.key(), suspect.address());
                sightings.add(new Observation(missing, source.hashCode(), true, null));
            }
        }
        List<DocumentAddress> addresses =
                places.stream().map(place -> suspects.get(place).address()).toList();
        bench.index().get(addresses, false, (hit, i) -> {
            int place = places.get(i);
            sightings.set(place, compare(subject, suspects.get(place), sources.get(i), hit));
        });
        return sightings;
    }

    private Observation compare(PipelineTable subject, Difference suspect, ObjectNode expected, IndexedDocument hit) {
        ObjectNode found = hit.source();
        boolean byPipeline = hit.isUnedited(found);
        PreviewDocument.alignNames(found, expected);
        List<String> fields = new ArrayList<>(DocumentDiff.differing(
                expected, comparable(suspect.table(), found), subject.rows().isJoined()));
        DocumentAddress wanted = suspect.address();
        boolean aliasMayRoute =
                wanted.routing() == null && !wanted.index().equals(hit.address().index());
        if (!aliasMayRoute && !Objects.equals(wanted.routing(), hit.address().routing())) {
            fields.add(ROUTING);
        }
        Difference stale =
                new Difference(DifferenceKind.STALE, suspect.table(), suspect.key(), wanted, hit.version(), fields);
        return new Observation(fields.isEmpty() ? null : stale, expected.hashCode(), byPipeline, hit.address());
    }

    /** Where anything may add to a row, such as a time of processing, two renderings show what it adds. */
    private Map<Slot, Stored> expected(PipelineTable subject, TableRows.Batch rows) {
        List<RenderedRow> renderings = subject.render(rows);
        Map<Slot, Stored> expected = stored(renderings);
        boolean ingested = renderings.stream()
                .flatMap(row -> row.documents().stream())
                .anyMatch(write -> !bench.ingest().pipelines(write).isEmpty());
        if (ingested || !subject.source().transit().isPlain()) {
            stored(subject.renderOtherwise(rows)).forEach((slot, other) -> {
                Stored one = expected.get(slot);
                if (one != null && one.source() != null && other.source() != null) {
                    DocumentDiff.differing(one.source(), other.source(), false)
                            .forEach(field -> unsteadyFields
                                    .computeIfAbsent(subject.name(), unused -> new TreeSet<>())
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
        List<Stored> results = bench.ingest().stored(writes);
        for (int i = 0; i < slots.size(); i++) {
            stored.put(slots.get(i), results.get(i));
        }
        return stored;
    }

    private ObjectNode comparable(String table, ObjectNode document) {
        document.remove(OriginField.NAME);
        document.remove(unsteadyFields.getOrDefault(table, Set.of()));
        bench.criteria().ignoredFields().forEach(path -> DocumentDiff.remove(document, path));
        return document;
    }
}
