package dev.millrace.cli.verify;

import dev.millrace.cli.compare.RowComparer;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.preview.RenderedRow;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.source.api.TableRows;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds out from a few rows where each table goes, and whether it can be verified. Later rows may add destinations. */
final class ScanPlanner {
    private static final int SAMPLE_ROWS = 100;
    private static final int PAGE_BYTES = 2 << 20;
    private static final int MAX_PAGE = 2000;
    private static final int HIT_OVERHEAD = 300;

    private final RowComparer comparer;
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
    record Plan(PipelineTable table, Set<Destination> destinations, int pageSize, long estimatedRows) {}

    ScanPlanner(RowComparer comparer) {
        this.comparer = comparer;
    }

    List<Plan> plan(List<PipelineTable> tables, boolean allTables) {
        refusals.clear();
        List<Plan> plans = new ArrayList<>();
        for (PipelineTable table : tables) {
            String problem = table.rows().problem();
            if (problem == null) {
                TableRows.Batch sample = table.rows().first(SAMPLE_ROWS);
                problem = examine(table, sample);
                if (problem == null && !goesNowhere(table, sample)) {
                    Set<Destination> known = Set.copyOf(destinationsOf(table.name()));
                    plans.add(new Plan(
                            table, known, pageSize(sample), table.rows().estimatedRows()));
                }
            }
            if (problem != null) {
                refusals.put(table.name(), problem);
            }
            // A record without an origin is known by its topic, which a table that is not verified may share.
            for (Destination destination : destinationsOf(table.name())) {
                if (problem != null || (!allTables && !destination.table().equals(table.name()))) {
                    spared.add(destination);
                }
            }
        }
        return plans;
    }

    /** Notes where a row goes. */
    void learn(PipelineTable table, RenderedRow row) {
        row.documents().forEach(write -> destinationsOf(table.name()).add(write.destination()));
        swept.addAll(table.swept(row.record()));
    }

    void shrinkPages() {
        shrinkage = Math.min(MAX_PAGE, shrinkage * 8);
    }

    Set<Destination> destinationsOf(String table) {
        return destinations.computeIfAbsent(table, unused -> new LinkedHashSet<>());
    }

    /** The destinations of all tables, including those that cannot be verified. */
    List<Destination> allDestinations() {
        return destinations.values().stream().flatMap(Set::stream).toList();
    }

    /** Whether a document without a row is wrong in this destination. */
    boolean forbidsStrays(Destination destination) {
        return swept.contains(destination) && !spared.contains(destination);
    }

    /** The tables that cannot be verified, each with the reason. */
    Map<String, String> refusals() {
        return refusals;
    }

    private @Nullable String examine(PipelineTable table, TableRows.Batch sample) {
        List<Destination> marked = table.sweptByMarker();
        destinationsOf(table.name()).addAll(marked);
        swept.addAll(marked);
        List<RenderedRow> rows = table.render(sample);
        rows.stream().filter(row -> !row.documents().isEmpty()).forEach(row -> learn(table, row));
        return comparer.whyIncomparable(table, sample, destinationsOf(table.name()))
                .orElse(null);
    }

    /** Whether the sink drops the whole table. Without transforms, that follows if it drops the sampled rows. */
    private boolean goesNowhere(PipelineTable table, TableRows.Batch sample) {
        return table.source().path().isPlain()
                && sample.size() > 0
                && destinationsOf(table.name()).isEmpty()
                && table.render(sample).stream().allMatch(row -> row.rejection() == null);
    }

    private int pageSize(TableRows.Batch sample) {
        double bytes = IntStream.range(0, sample.size())
                .map(row -> sample.json(row).length)
                .average()
                .orElse(0);
        return Math.max(1, (int) Math.min(MAX_PAGE, PAGE_BYTES / (bytes + HIT_OVERHEAD)) / shrinkage);
    }
}
