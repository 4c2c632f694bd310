package dev.millrace.cli.verify;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.ExitStatus;
import dev.millrace.cli.deadletters.DeadLetters;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorDefaults;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.topics.SinkTopics;
import dev.millrace.sink.api.SinkContract;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "repair", description = "Verifies, mends the differences, and verifies those again.")
public final class RepairCommand extends ComparingCommand {

    @Option(names = "--dry-run", description = "Show what would be done, and change nothing.")
    private boolean dryRun;

    @Option(names = "--delete-foreign", description = "Also delete the documents that Millrace did not write.")
    private boolean deletesForeign;

    @Option(names = "--dead-letters", description = "Only retry the rows that have dead letters, and scan no table.")
    private boolean onlyDeadLetters;

    @Override
    public Integer call() {
        if (deletesForeign && options.allowsForeign()) {
            throw new CommandException("Give either --allow-foreign or --delete-foreign.");
        }
        Pipeline pipeline = openPipeline();
        if (pipeline.connect().isEmpty() && (!dryRun || onlyDeadLetters)) {
            throw new CommandException("A repair works through the running connectors. Give --connect URL SINK.");
        }
        // The bookmark is taken first, so that the scan sees the row of each letter before it.
        Optional<String> bookmark = bookmarkOfLostLetters(pipeline);
        int status = repair(pipeline);
        if (status == ExitStatus.GOOD && bookmark.isPresent()) {
            pipeline.connect()
                    .orElseThrow()
                    .patch(pipeline.sink().name(), Map.of(ConnectorDefaults.SETTLED_LETTERS, bookmark.get()));
            output.note("The dead letters that cannot be read any more are settled, since all rows are right.");
        }
        return status;
    }

    /** Returns where the dead-letter topic ends, if some of its letters are lost and this repair covers their rows. */
    private Optional<String> bookmarkOfLostLetters(Pipeline pipeline) {
        if (dryRun
                || onlyDeadLetters
                || !options.coversAllTables()
                || pipeline.sink().text(SinkContract.DEAD_LETTER_TOPIC).isEmpty()) {
            return Optional.empty();
        }
        Consumer<String> whyNot = why -> output.note("This repair settles no lost dead letters. " + why);
        try (SinkTopics topics = SinkTopics.ifReachable(options.kafka(), pipeline, whyNot)) {
            return Optional.ofNullable(topics)
                    .map(reached -> DeadLetters.unopened(pipeline, reached))
                    .filter(letters -> letters.unread() > 0)
                    .map(DeadLetters::bookmark);
        } catch (KafkaException e) {
            whyNot.accept(CommandException.describe(e));
            return Optional.empty();
        }
    }

    private int repair(Pipeline pipeline) {
        try (Verification verification = new Verification(pipeline, options, output);
                VerifyReport found = verify(pipeline, verification)) {
            Repair repair = new Repair(verification, found, deletesForeign);
            List<String> steps = repair.steps();
            if (dryRun || steps.isEmpty()) {
                return print(found, steps, found);
            } else if (found.summary().doubt() != null) {
                throw new CommandException("Nothing was changed, since the pipeline has not caught up. "
                        + found.summary().doubt());
            }
            ConnectClient connect = pipeline.connect().orElseThrow();
            repair.carryOut(connect, options.patience());
            try (VerifyReport left = retryOnce(verification, connect, verification.recheck(found))) {
                return print(found, steps, left);
            }
        }
    }

    private VerifyReport verify(Pipeline pipeline, Verification verification) {
        if (!onlyDeadLetters) {
            return verification.run();
        }
        try (SinkTopics topics = SinkTopics.of(options.kafka(), pipeline)) {
            return verification.run(topics);
        }
    }

    /** Tries once more if that may help. Returns the final report, and closes the given one if it is another. */
    private VerifyReport retryOnce(Verification verification, ConnectClient connect, VerifyReport left) {
        Repair again = new Repair(verification, left, deletesForeign);
        if (left.summary().doubt() != null || !again.awaitVersionExpiry(options.patience(), output::note)) {
            return left;
        }
        try (left) {
            again.carryOut(connect, options.patience());
            return verification.recheck(left);
        }
    }

    private int print(VerifyReport found, List<String> steps, VerifyReport left) {
        output.result(
                Map.of("found", found.json(limit()), "steps", steps, "applied", !dryRun, "left", left.json(limit())),
                out -> print(out, found, steps, left));
        return left.status();
    }

    private void print(PrintWriter out, VerifyReport found, List<String> steps, VerifyReport left) {
        found.print(out, limit());
        steps.forEach(step -> out.println((dryRun ? "Would " : "Step: ") + step + "."));
        if (!dryRun && !steps.isEmpty()) {
            out.println("After the repair:");
            left.print(out, limit());
        }
        if (left.summary().count(DifferenceKind.FOREIGN) > 0 && !deletesForeign) {
            out.println("Foreign documents stay unless you give --delete-foreign.");
        }
        if (left.summary().count(DifferenceKind.REJECTED) > 0) {
            out.println("Mend the rejected rows or the pipeline. Until then, nothing of their tables is deleted.");
        }
        if (!dryRun
                && left.summary().count(DifferenceKind.MISSING) + left.summary().count(DifferenceKind.STALE) > 0) {
            out.println("Rows that were sent again and still differ may be refused by the index, or share an id."
                    + " See millrace dead-letters, and the sink's log.");
        }
    }
}
