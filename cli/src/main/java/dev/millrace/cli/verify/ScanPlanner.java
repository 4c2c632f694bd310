package dev.millrace.cli.verify;

import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.preview.RenderedRow;
import dev.millrace.cli.search.IngestSimulator;
import dev.millrace.sink.api.PreviewDocument;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.DocumentAddress;
import dev.millrace.source.api.TableRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds out from a few rows where each table goes, and whether it can be verified. It keeps what later rows show. */
final class ScanPlanner {
    private static final int SAMPLE_ROWS = 100;
    private static final int PAGE_BYTES = 2 << 20;
    private static final int MAX_PAGE = 2000;
    private static final int HIT_OVERHEAD = 300;

    private final IngestSimulator ingest;
    private final Map<String, Set<Destination>> destinations = new HashMap<>();
    private final Set<Destination> swept = new HashSet<>();
    private final Set<Destination> spared = new HashSet<>();
    private final Map<String, String> refusals = new LinkedHashMap<>();
    private int shrinkage = 1;

    /**
     * A table that can be verified.
     *
     * @param pageSize how many of its documents to ask for at once
     */
    record Plan(PipelineTable subject, Set<Destination> destinations, int pageSize, long estimatedRows) {}

    ScanPlanner(IngestSimulator ingest) {
        this.ingest = ingest;
    }

    List<Plan> plan(List<PipelineTable> subjects, boolean allTables) {
        refusals.clear();
        List<Plan> plans = new ArrayList<>();
        for (PipelineTable subject : subjects) {
            String problem = subject.rows().problem();
            if (problem == null) {
                TableRows.Batch sample = subject.rows().first(SAMPLE_ROWS);
                problem = examine(subject, sample);
                if (problem == null && !goesNowhere(subject, sample)) {
                    plans.add(new Plan(
                            subject,
                            Set.copyOf(destinationsOf(subject.name())),
                            pageSize(sample),
                            subject.rows().estimatedRows()));
                }
            }
            if (problem != null) {
                refusals.put(subject.name(), problem);
            }
            // Records that have lost their origin go by their topic, which tables that are not read may share.
            for (Destination destination : destinationsOf(subject.name())) {
                if (problem != null || (!allTables && !destination.table().equals(subject.name()))) {
                    spared.add(destination);
                }
            }
        }
        return plans;
    }

    /** Notes where a row goes. */
    void learn(PipelineTable subject, RenderedRow row) {
        row.documents().forEach(write -> destinationsOf(subject.name()).add(write.destination()));
        swept.addAll(subject.swept(row.record()));
    }

    void shrinkPages() {
        shrinkage = Math.min(MAX_PAGE, shrinkage * 8);
    }

    Set<Destination> destinationsOf(String table) {
        return destinations.computeIfAbsent(table, unused -> new LinkedHashSet<>());
    }

    /** Of the tables that were refused too. */
    List<Destination> allDestinations() {
        return destinations.values().stream().flatMap(Set::stream).toList();
    }

    /** Whether a document there that has no row is wrong. */
    boolean forbidsStrays(Destination destination) {
        return swept.contains(destination) && !spared.contains(destination);
    }

    /** By table, why it cannot be verified. */
    Map<String, String> refusals() {
        return refusals;
    }

    private @Nullable String examine(PipelineTable subject, TableRows.Batch sample) {
        List<Destination> marked = subject.sweptByMarker();
        destinationsOf(subject.name()).addAll(marked);
        swept.addAll(marked);
        List<RenderedRow> rows = subject.render(sample);
        rows.stream().filter(row -> !row.documents().isEmpty()).forEach(row -> learn(subject, row));
        if (!addresses(rows).equals(addresses(subject.renderOtherwise(sample)))) {
            return "Its documents' index, id or routing depend on more than the row, such as on a record's offset or"
                    + " time. Build them from the key and the row's fields.";
        }
        return destinationsOf(subject.name()).stream()
                .map(destination -> ingest.traits(destination.indices()).sourceProblem())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    /** Without transforms, the sink has no place for any row if it has none for these. */
    private boolean goesNowhere(PipelineTable subject, TableRows.Batch sample) {
        return subject.source().transit().isPlain()
                && sample.size() > 0
                && destinationsOf(subject.name()).isEmpty()
                && subject.render(sample).stream().allMatch(row -> row.rejection() == null);
    }

    private static List<DocumentAddress> addresses(List<RenderedRow> rows) {
        return rows.stream()
                .flatMap(row -> row.documents().stream())
                .map(PreviewDocument::address)
                .toList();
    }

    private int pageSize(TableRows.Batch sample) {
        double bytes = IntStream.range(0, sample.size())
                .map(row -> sample.json(row).length)
                .average()
                .orElse(0);
        return Math.max(1, (int) Math.min(MAX_PAGE, PAGE_BYTES / (bytes + HIT_OVERHEAD)) / shrinkage);
    }
}
