package dev.millrace.cli.await;

import dev.millrace.cli.deadletters.DeadLetters;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.topics.SinkTopics;
import dev.millrace.cli.verify.CatchUp;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.source.api.SourceProgress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Waits until a search finds what some tables hold now.
 *
 * @param isAll whether the user has named no tables
 */
record SearchableWait(OpenPipeline open, List<PipelineTable> tables, boolean isAll, SinkTopics topics) {
    /** Returns what is in the way, each with its remedy, or nothing if all is searchable. */
    List<String> await(Duration limit) {
        long began = System.nanoTime();
        List<String> problems = new ArrayList<>();
        tables.stream()
                .map(table -> table.rows().problem())
                .filter(Objects::nonNull)
                .forEach(problems::add);
        List<PipelineTable> readable =
                tables.stream().filter(table -> table.rows().problem() == null).toList();
        CatchUp.Outcome outcome = catchUp(readable, limit);
        // A rebuild is the one problem that ends by itself.
        if (outcome.hasCaughtUp() && isRebuilding(readable)) {
            boolean hasEnded = Waiting.upTo(limit.minus(Waiting.since(began)), () -> !isRebuilding(readable));
            outcome = hasEnded
                    ? catchUp(readable, limit.minus(Waiting.since(began)))
                    : new CatchUp.Outcome(false, "An index waits for a rebuild.");
        }
        if (outcome.obstacle() != null) {
            problems.add(
                    outcome.obstacle() + (outcome.hasCaughtUp() ? "" : " See millrace status, or raise --timeout."));
            ConnectClient connect = open.pipeline().connect().orElseThrow();
            open.sources()
                    .forEach(source ->
                            problems.addAll(connect.progress(source.spec()).troubles()));
            return problems.stream().distinct().toList();
        }
        readable.forEach(table -> refresh(table, problems));
        problems.addAll(DeadLetters.read(open, readable, topics, letter -> isAll || letter.source() != null)
                .problems());
        return problems;
    }

    private CatchUp.Outcome catchUp(List<PipelineTable> readable, Duration limit) {
        CatchUp catchUp = isAll
                ? CatchUp.ofAllTopics(open, readable, topics, limit)
                : CatchUp.ofTables(open, readable, topics, limit);
        return catchUp.await(limit, () -> false);
    }

    private boolean isRebuilding(List<PipelineTable> readable) {
        return !open.index()
                .rebuildBacklogs(readable.stream()
                        .flatMap(table -> table.destinations().stream())
                        .toList())
                .isEmpty();
    }

    /** A table that has never had a document has no index, and needs none. */
    private void refresh(PipelineTable table, List<String> problems) {
        for (Destination place : table.destinations()) {
            if (!open.index().refresh(place.indices())
                    && SourceProgress.loadsRows(table.source().spec()::text)
                    && table.hasDocumentIn(place)) {
                problems.add("The index " + place.indices() + " does not exist. To fill it again, run "
                        + open.command("repair") + ".");
            }
        }
    }
}
