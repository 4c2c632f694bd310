package dev.millrace.cli.repair;

import dev.millrace.cli.console.Failure;
import dev.millrace.cli.console.Output;
import dev.millrace.cli.pipeline.Connect;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.PipelineOptions;
import dev.millrace.cli.verify.Criteria;
import dev.millrace.cli.verify.Listing;
import dev.millrace.cli.verify.Report;
import dev.millrace.cli.verify.Verification;
import dev.millrace.cli.verify.VerifyCommand;
import dev.millrace.cli.verify.compare.Kind;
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
    private Criteria criteria = new Criteria();

    @Mixin
    private Listing listing = new Listing();

    @Mixin
    private Output output = new Output();

    @Option(names = "--dry-run", description = "Show what would be done, and change nothing.")
    private boolean dryRun;

    @Option(names = "--delete-foreign", description = "Also delete the documents that Millrace did not write.")
    private boolean deletesForeign;

    @Override
    public Integer call() {
        if (deletesForeign && criteria.allowsForeign()) {
            throw new Failure("Give either --allow-foreign or --delete-foreign.");
        }
        try (Pipeline pipeline = where.open()) {
            if (pipeline.connect().isEmpty() && !dryRun) {
                throw new Failure("A repair works through the running connectors. Give --connect URL SINK.");
            }
            try (Verification verification = new Verification(pipeline, criteria, output);
                    Report found = VerifyCommand.run(verification, output)) {
                Repair repair = new Repair(verification, found, deletesForeign);
                List<String> steps = repair.steps();
                if (dryRun || steps.isEmpty()) {
                    return print(found, steps, found);
                } else if (found.summary().doubt() != null) {
                    throw new Failure("Nothing was changed, since the pipeline has not caught up. "
                            + found.summary().doubt());
                }
                Connect connect = pipeline.connect().orElseThrow();
                repair.carryOut(connect, criteria.patience());
                try (Report left = insist(verification, connect, verification.recheck(found))) {
                    return print(found, steps, left);
                }
            }
        }
    }

    /** Takes over the report, and returns the final one. */
    private Report insist(Verification verification, Connect connect, Report left) {
        Repair again = new Repair(verification, left, deletesForeign);
        if (left.summary().doubt() != null || !again.outlastVersions(criteria.patience(), output::note)) {
            return left;
        }
        try (left) {
            again.carryOut(connect, criteria.patience());
            return verification.recheck(left);
        }
    }

    private int print(Report found, List<String> steps, Report left) {
        long limit = listing.limit();
        output.result(
                Map.of("found", found.json(limit), "steps", steps, "applied", !dryRun, "left", left.json(limit)),
                out -> print(out, found, steps, left));
        return left.status();
    }

    private void print(PrintWriter out, Report found, List<String> steps, Report left) {
        found.print(out, listing.limit());
        steps.forEach(step -> out.println((dryRun ? "Would " : "Did ") + step + "."));
        if (!dryRun && !steps.isEmpty()) {
            out.println("After the repair:");
            left.print(out, listing.limit());
        }
        if (left.summary().count(Kind.FOREIGN) > 0 && !deletesForeign) {
            out.println("Foreign documents stay unless you give --delete-foreign.");
        }
        if (left.summary().count(Kind.REJECTED) > 0) {
            out.println("Mend the rejected rows or the pipeline. Until then, nothing of their tables is deleted.");
        }
        if (!dryRun && left.summary().count(Kind.MISSING) + left.summary().count(Kind.STALE) > 0) {
            out.println("Rows that were sent again and still differ may be refused by the index, or share an id."
                    + " See the sink's dead letters and log.");
        }
    }
}
