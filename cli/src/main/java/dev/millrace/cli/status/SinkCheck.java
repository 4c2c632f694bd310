package dev.millrace.cli.status;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.TextLayout;
import dev.millrace.cli.deadletters.DeadLetter;
import dev.millrace.cli.deadletters.DeadLetters;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.SearchRetrier;
import dev.millrace.cli.topics.SinkBacklog;
import dev.millrace.cli.topics.SinkTopics;
import dev.millrace.sink.api.SinkContract;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Checks a sink, and the pipeline that ends in it. What one server cannot tell does not keep the others from being asked.
 *
 * @param sources the status of those that feed it
 */
record SinkCheck(
        Pipeline pipeline,
        StatusOptions options,
        ProgressClock clock,
        List<ConnectorStatus> sources,
        ConnectorStatus status) {
    /** Work under way is looked at twice, this far apart, for its speed. */
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(2);

    private static final String NEEDS_KAFKA = "Its lag, dead letters, rejected rows, paused tables and held sweeps";

    /** {@code sourcesAnswer} is false if the database of a MySQL source could not be asked. Returns whether the indices were looked at. */
    boolean check(boolean sourcesAnswer) {
        boolean isOpen = clusterAnswers() && sourcesAnswer;
        try (SinkTopics topics = SinkTopics.ifReachable(
                options.kafka, pipeline, why -> status.unchecked.add(NEEDS_KAFKA + ". " + why))) {
            SinkTopics readable = topics != null && addBacklog(topics) ? topics : null;
            status.isBlind = readable == null;
            boolean isChecked = isOpen && checkTables(readable);
            if (readable != null) {
                checkLag();
                checkUnjudgedDeadLetters(readable);
            }
            return isChecked;
        }
    }

    private boolean clusterAnswers() {
        Optional<String> failure;
        try {
            failure = IndexClient.whyUnreachable(pipeline.sink());
        } catch (RuntimeException e) {
            failure = Optional.of(CommandException.describe(e));
        }
        failure.ifPresent(why -> new Outages(pipeline.connect().orElseThrow()).note(pipeline.sink(), why, status));
        return failure.isEmpty();
    }

    /** Returns false if Kafka does not tell. */
    private boolean addBacklog(SinkTopics topics) {
        try {
            SinkBacklog backlog = topics.backlog();
            long seconds =
                    sources.stream().mapToLong(ConnectorStatus::lagSeconds).reduce(backlog.seconds(), Math::max);
            status.lag = new ConnectorStatus.Lag(backlog.records(), ConnectorStatus.Unit.RECORDS, seconds);
            status.problems.addAll(backlog.problems());
            return true;
        } catch (RuntimeException e) {
            status.noteFailure(NEEDS_KAFKA, e);
            return false;
        }
    }

    private boolean checkTables(@Nullable SinkTopics topics) {
        try (OpenPipeline open = new OpenPipeline(pipeline, options.worker.setup(), SearchRetrier.noRetries())) {
            open.sources().forEach(source -> source.reader().limitLockWaits());
            List<PipelineTable> all = open.tables();
            List<PipelineTable> tables =
                    all.stream().filter(table -> table.rows().problem() == null).toList();
            if (all.isEmpty()) {
                status.unchecked.add(
                        "Its documents, since no table of a Millrace MySQL source reaches it. If one should, check its topics.");
            }
            PipelineWork work = new PipelineWork(open, tables, topics);
            work.rebuilding.keySet().forEach(this::addRebuild);
            List<DeadLetter> letters = topics == null ? List.of() : addDeadLetters(DeadLetters.read(open, all, topics));
            List<PipelineTable> loading;
            if (options.skipsSample) {
                status.unchecked.add("Its documents, because of --no-sample.");
                loading = tables.stream().filter(work::isLoading).toList();
            } else {
                loading = new IndexCheck(open, topics, work, status).check(tables, letters, hasProblems());
            }
            addProgress(work, () -> new PipelineWork(open, tables, topics), loading);
            return true;
        } catch (RuntimeException e) {
            status.noteFailure("Its indices", e);
            pipeline.sources()
                    .forEach(source -> new Outages(pipeline.connect().orElseThrow()).noteRefusals(source, status));
            return false;
        }
    }

    private void addProgress(PipelineWork work, Supplier<PipelineWork> later, List<PipelineTable> loading) {
        List<Progress> bars = work.bars(loading, clock);
        if (!bars.isEmpty() && bars.stream().noneMatch(clock::hasAdvanced)) {
            Waiting.pause(BETWEEN_LOOKS);
            bars = later.get().bars(loading, clock);
        }
        status.progress.addAll(bars);
        status.notes.addAll(work.reasons(loading));
        long unshown = work.unshown(loading);
        if (unshown > 0) {
            status.notes.add("Also being read: " + TextLayout.count(unshown, "more table") + ".");
        }
    }

    private void addRebuild(String index) {
        if (status.problems.stream().noneMatch(problem -> problem.contains("Index " + index + " "))) {
            status.problems.add(
                    "Index " + index + " has a new definition, which searches do not see yet."
                            + " If its rebuild does not advance, name its tables in the source's reread.tables, or end a millrace reindex.");
        }
    }

    private List<DeadLetter> addDeadLetters(DeadLetters letters) {
        status.problems.addAll(letters.problems());
        status.deadLetters = deadLetterTopic().isEmpty()
                ? null
                : Long.valueOf(letters.unresolved().size());
        return letters.unresolved();
    }

    /** A source may be far ahead of its sink during a load, which is no problem while the load advances. */
    private void checkLag() {
        long sourcesSeconds =
                sources.stream().mapToLong(ConnectorStatus::lagSeconds).max().orElse(0);
        long seconds = status.lagSeconds();
        if (seconds > Math.max(sourcesSeconds, options.maxLag.toSeconds())
                && status.progress.stream().noneMatch(clock::hasAdvanced)) {
            String remedy = status.problems.isEmpty()
                    ? " See the worker's log and the search cluster's load. If the sink is only slow, raise tasks.max."
                    : "";
            status.problems.add("A change has waited " + TextLayout.time(seconds)
                    + " for it, which is more than --max-lag." + remedy);
        }
    }

    /** Where the rows could not be looked up, every letter counts, unless another problem already turns the status red. */
    private void checkUnjudgedDeadLetters(SinkTopics topics) {
        if (deadLetterTopic().isEmpty()) {
            if (DeadLetters.dropsFailedRecords(pipeline.sink())) {
                status.unchecked.add("Rows that it has rejected, since it drops them. Set "
                        + SinkContract.DEAD_LETTER_TOPIC + ", or run millrace verify.");
            }
        } else if (status.deadLetters == null) {
            try {
                DeadLetters.unopened(pipeline, topics).gap().ifPresent(status.problems::add);
                long count = topics.count(deadLetterTopic());
                String unjudged = TextLayout.count(count, "dead letter") + ", whose rows could not be looked up.";
                if (count > 0 && hasProblems()) {
                    status.unchecked.add("Its " + unjudged);
                } else {
                    status.deadLetters = count;
                    if (count > 0) {
                        status.problems.add("It has " + unjudged + " See millrace dead-letters.");
                    }
                }
            } catch (RuntimeException e) {
                status.noteFailure("Its dead letters", e);
                status.isBlind = true;
            }
        }
    }

    private boolean hasProblems() {
        return !status.problems.isEmpty() || sources.stream().anyMatch(source -> !source.problems.isEmpty());
    }

    private String deadLetterTopic() {
        return pipeline.sink().text(SinkContract.DEAD_LETTER_TOPIC);
    }
}
