package dev.millrace.cli.explain;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.compare.ComparedRow;
import dev.millrace.cli.compare.RowComparer;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.ShellWords;
import dev.millrace.cli.deadletters.DeadLetter;
import dev.millrace.cli.deadletters.DeadLetters;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.topics.SinkTopics;
import dev.millrace.cli.verify.CatchUp;
import dev.millrace.sink.api.TablePlacement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Follows one row. A difference may be a change on its way, so it counts only after the pipeline has had time for that.
 *
 * @param topics null if Kafka is out of reach
 */
record RowExplainer(OpenPipeline open, @Nullable SinkTopics topics, Duration patience) {
    Explanation explain(PipelineTable table, String key) {
        RowComparer comparer = new RowComparer(open.index());
        table.rows()
                .forKeys(
                        List.of(key),
                        Function.identity(),
                        (unused, batch) -> comparer.whyIncomparable(table, batch, table.destinations())
                                .ifPresent(why -> {
                                    throw new CommandException(
                                            table.title() + " cannot be compared with its index. " + why);
                                }));
        AtomicReference<ComparedRow> latest = new AtomicReference<>(comparer.compareWithStrays(table, key));
        BooleanSupplier agreesNow =
                () -> latest.updateAndGet(row -> row.agrees() ? row : comparer.compareWithStrays(table, key))
                        .agrees();
        CatchUp.Outcome outcome = new CatchUp.Outcome(true, null);
        if (!requireNonNull(latest.get()).agrees() && open.pipeline().connect().isPresent()) {
            outcome = CatchUp.ofTables(open, List.of(table), topics, patience).await(patience, agreesNow);
        }
        boolean agrees = agreesNow.getAsBoolean();
        ComparedRow row = requireNonNull(latest.get());
        DeadLetter letter = topics == null
                ? null
                : DeadLetters.read(
                                open,
                                List.of(table),
                                topics,
                                one -> one.source() != null && row.key().equals(one.key()))
                        .all()
                        .stream()
                        .findFirst()
                        .orElse(null);
        List<String> advice = new ArrayList<>();
        String next = agrees ? null : nextStep(table, row, outcome, letter, advice);
        return new Explanation(
                table.title(),
                row.key(),
                agrees,
                row.values(),
                keptOut(table, row),
                row.rejection(),
                row.documents().stream().map(Explanation.Document::of).toList(),
                letter,
                notes(table, row, comparer),
                advice,
                next);
    }

    private static @Nullable String keptOut(PipelineTable table, ComparedRow row) {
        if (row.values() == null) {
            return table.rows().whyNoRow(row.key()).orElse(null);
        } else if (row.rejection() != null || row.documents().stream().anyMatch(one -> one.expected() != null)) {
            return null;
        }
        List<String> reasons = new ArrayList<>();
        table.rows().forKeys(List.of(row.key()), Function.identity(), (unused, batch) -> {
            if (batch.size() > 0 && table.render(batch).get(0).documents().isEmpty()) {
                reasons.add(table.whyNoDocument(batch, 0));
            }
        });
        return reasons.isEmpty() ? "An ingest pipeline drops its document." : reasons.get(0);
    }

    private static List<String> notes(PipelineTable table, ComparedRow row, RowComparer comparer) {
        List<String> notes = new ArrayList<>();
        comparer.unstableFields()
                .values()
                .forEach(fields -> notes.add(fields + " were not compared, since the row does not decide them."));
        if (row.documents().stream().allMatch(one -> one.expected() == null)) {
            table.placements().stream()
                    .filter(TablePlacement::keepsDeleted)
                    .forEach(archive -> notes.add(
                            archive.destination().indices() + " keeps deleted rows, so it was not looked at."));
        }
        return notes;
    }

    /** Returns the command to run, and adds what leads up to it. */
    private String nextStep(
            PipelineTable table,
            ComparedRow row,
            CatchUp.Outcome outcome,
            @Nullable DeadLetter letter,
            List<String> advice) {
        String repair = open.command("repair") + " --table "
                + ShellWords.quote(table.rows().isJoined() ? table.rows().shortName() : table.title());
        List<String> problems = topics == null ? List.of() : topics.positions().problems(table.topic()::equals);
        if (row.rejection() != null || (letter != null && !letter.resolved())) {
            advice.add("Correct the row, and it arrives by itself. Or correct the mapping or the pipeline, and run:");
            return repair + (letter == null ? "" : " --dead-letters");
        } else if (!problems.isEmpty() || !outcome.hasCaughtUp()) {
            advice.addAll(
                    problems.isEmpty() ? List.of("The change may be on its way: " + outcome.obstacle()) : problems);
            advice.add("See:");
            return open.command("status");
        }
        advice.add(
                open.pipeline().connect().isPresent()
                        ? "No change is on its way. Run:"
                        : "If no change is on its way, run:");
        return repair;
    }
}
