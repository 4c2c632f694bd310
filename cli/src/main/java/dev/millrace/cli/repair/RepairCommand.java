package dev.millrace.cli.repair;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.console.CommandOutput;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.PipelineOptions;
import dev.millrace.cli.verify.DifferenceKind;
import dev.millrace.cli.verify.LimitOption;
import dev.millrace.cli.verify.Verification;
import dev.millrace.cli.verify.VerifyOptions;
import dev.millrace.cli.verify.VerifyReport;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "repair", description = "Verifies, mends the differences, and verifies those again.")
public final class RepairCommand implements Callable<Integer> {
    @Mixin
    private PipelineOptions where = new PipelineOptions();

    @Mixin
    private VerifyOptions criteria = new VerifyOptions();

    @Mixin
    private LimitOption listing = new LimitOption();

    @Mixin
    private CommandOutput output = new CommandOutput();

    @Option(names = "--dry-run", description = "Show what would be done, and change nothing.")
    private boolean dryRun;

    @Option(names = "--delete-foreign", description = "Also delete the documents that Millrace did not write.")
    private boolean deletesForeign;

    @Override
    public Integer call() {
        if (deletesForeign && criteria.allowsForeign()) {
            throw new CommandException("Give either --allow-foreign or --delete-foreign.");
        }
        Pipeline pipeline = where.open();
        if (pipeline.connect().isEmpty() && !dryRun) {
            throw new CommandException("A repair works through the running connectors. Give --connect URL SINK.");
        }
        try (Verification verification = new Verification(pipeline, criteria, output);
                VerifyReport found = verification.run()) {
            Repair repair = new Repair(verification, found, deletesForeign);
            List<String> steps = repair.steps();
            if (dryRun || steps.isEmpty()) {
                return print(found, steps, found);
            } else if (found.summary().doubt() != null) {
                throw new CommandException("Nothing was changed, since the pipeline has not caught up. "
                        + found.summary().doubt());
            }
            ConnectClient connect = pipeline.connect().orElseThrow();
            repair.carryOut(connect, criteria.patience());
            try (VerifyReport left = insist(verification, connect, verification.recheck(found))) {
                return print(found, steps, left);
            }
        }
    }

    /** Takes over the report, and returns the final one. */
    private VerifyReport insist(Verification verification, ConnectClient connect, VerifyReport left) {
        Repair again = new Repair(verification, left, deletesForeign);
        if (left.summary().doubt() != null || !again.outlastVersions(criteria.patience(), output::note)) {
            return left;
        }
        try (left) {
            again.carryOut(connect, criteria.patience());
            return verification.recheck(left);
        }
    }

    private int print(VerifyReport found, List<String> steps, VerifyReport left) {
        long limit = listing.limit();
        output.result(
                Map.of("found", found.json(limit), "steps", steps, "applied", !dryRun, "left", left.json(limit)),
                out -> print(out, found, steps, left));
        return left.status();
    }

    private void print(PrintWriter out, VerifyReport found, List<String> steps, VerifyReport left) {
        found.print(out, listing.limit());
        steps.forEach(step -> out.println((dryRun ? "Would " : "Did ") + step + "."));
        if (!dryRun && !steps.isEmpty()) {
            out.println("After the repair:");
            left.print(out, listing.limit());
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
                    + " See the sink's dead letters and log.");
        }
    }
}
