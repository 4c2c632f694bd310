package dev.millrace.cli.status;

import dev.millrace.cli.compare.RowComparer;
import dev.millrace.cli.deadletters.DeadLetter;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.topics.SinkTopics;
import dev.millrace.cli.verify.CatchUp;
import dev.millrace.source.api.SourceProgress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds indices that are missing, far short of their tables or stale, by comparing a sample of each table's rows. Counts would
 * not do: filters and shared indices upset them, and InnoDB's estimates can be off by any factor.
 *
 * @param topics null if Kafka is out of reach
 */
record IndexCheck(OpenPipeline open, @Nullable SinkTopics topics, PipelineWork work, ConnectorStatus status) {
    /** A row that differs gets this long for a change that is on its way. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /**
     * Notes the problems, and returns the tables whose first load has yet to fill the index.
     *
     * @param isStuck whether a problem is known already, so that waiting would be of no use
     */
    List<PipelineTable> check(List<PipelineTable> tables, List<DeadLetter> letters, boolean isStuck) {
        RowComparer comparer = new RowComparer(open.index());
        Set<List<Object>> reported = letters.stream()
                .map(letter -> List.<Object>of(letter.table(), String.valueOf(letter.key())))
                .collect(Collectors.toSet());
        List<PipelineTable> loading = new ArrayList<>();
        List<TableSample> suspects = new ArrayList<>();
        for (PipelineTable table : tables) {
            TableSample sample = sample(table, comparer, key -> reported.contains(List.<Object>of(table.title(), key)));
            if (sample == null ? work.isLoading(table) : showsLoad(sample)) {
                loading.add(table);
            } else if (sample != null && !sample.isRight()) {
                suspects.add(sample);
            }
        }
        if (!suspects.isEmpty()) {
            judge(suspects, isStuck ? Duration.ZERO : PATIENCE);
        }
        return loading;
    }

    /** Returns null if the table's rows say nothing of its documents. */
    private @Nullable TableSample sample(PipelineTable table, RowComparer comparer, Predicate<String> isReported) {
        if (!SourceProgress.followsChanges(table.source().spec()::text)) {
            return null;
        }
        try {
            table.source().reader().limitLockWaits();
            TableSample sample = new TableSample(table, comparer, isReported);
            Optional<String> obstacle = sample.isRight()
                    ? Optional.empty()
                    : comparer.whyIncomparable(table, table.firstPassing(1), table.destinations());
            obstacle.ifPresent(why -> status.unchecked.add("The documents of " + table.title() + ". " + why));
            return obstacle.isPresent() ? null : sample;
        } catch (RuntimeException e) {
            status.noteFailure("The documents of " + table.title(), e);
            return null;
        }
    }

    /** The source's offsets trail, and a load that has left them may still be in Kafka. So the sample has a say. */
    private boolean showsLoad(TableSample sample) {
        if (work.isLoading(sample.table)) {
            return !sample.isRight() || !sample.spansTable();
        }
        return !sample.isRight()
                && sample.onlyLacksDocuments()
                && !work.isRereading(sample.table)
                && awaitsPassInKafka(sample);
    }

    private boolean awaitsPassInKafka(TableSample sample) {
        return sample.isExplainedBy(work.passRecordsInKafka(sample.table));
    }

    private void judge(List<TableSample> suspects, Duration patience) {
        Map<TableSample, Long> documentsBefore = new HashMap<>();
        suspects.forEach(sample -> documentsBefore.put(sample, documents(sample.table)));
        CatchUp.Outcome outcome = CatchUp.ofTables(
                        open, suspects.stream().map(sample -> sample.table).toList(), topics, PATIENCE)
                .await(patience, () -> {
                    suspects.removeIf(TableSample::lookAgain);
                    return suspects.isEmpty();
                });
        suspects.removeIf(TableSample::lookAgain);
        suspects.forEach(sample -> judge(sample, outcome, documentsBefore.getOrDefault(sample, 0L)));
    }

    private void judge(TableSample sample, CatchUp.Outcome outcome, long documentsBefore) {
        String lost = sample.shortIndex()
                .filter(name -> open.index().describe(name).isEmpty())
                .orElse(null);
        String found = lost == null
                ? sample.describe()
                : "The index " + lost + " does not exist, although " + sample.table.title() + " has rows for it.";
        if (!outcome.hasCaughtUp() && (work.isRereading(sample.table) || awaitsPassInKafka(sample))) {
            status.problems.add(found + " It waits for a re-read, which is under way.");
        } else if (outcome.hasCaughtUp() && outcome.obstacle() == null) {
            status.problems.add(found + " No change is on its way, so run " + open.command("repair") + ".");
        } else if (outcome.hasCaughtUp()) {
            status.problems.add(found + " If that stays once the sink's other problems are mended, run "
                    + open.command("repair") + ".");
        } else if (lost != null || (sample.wrongShare() > 0.5 && !isArriving(sample, documentsBefore))) {
            status.problems.add(found + " " + outcome.obstacle() + " If that stays once it has caught up, run "
                    + open.command("repair") + ".");
        } else {
            status.unchecked.add("Whether the sampled rows of " + sample.table.title() + " that differ are only late. "
                    + outcome.obstacle());
        }
    }

    /** Whether the sink has enough work ahead of it to account for so many wrong rows. */
    private boolean isArriving(TableSample sample, long documentsBefore) {
        return topics == null
                ? documents(sample.table) > documentsBefore
                : sample.isExplainedBy(topics.backlog().records(sample.table.topic()));
    }

    private long documents(PipelineTable table) {
        return table.destinations().stream()
                .mapToLong(place -> open.index().countSince(place, 0))
                .sum();
    }
}
