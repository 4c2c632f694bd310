package dev.millrace.cli.repair;

import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.search.IndexSettings;
import dev.millrace.cli.verify.Difference;
import dev.millrace.cli.verify.DifferenceKind;
import dev.millrace.cli.verify.Verification;
import dev.millrace.cli.verify.VerifyReport;
import dev.millrace.cli.verify.VerifySummary;
import dev.millrace.sink.api.IndexInspection;
import dev.millrace.source.api.RereadPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Mends the differences of a report. Rows go through the pipeline again, so only deletes are sent from here. */
final class Repair {
    private static final int DELETES_PER_BULK = 1000;

    private final Verification verification;
    private final VerifyReport report;
    private final boolean deletesForeign;
    private final Map<ConnectorSpec, RereadPlan> rereads = new LinkedHashMap<>();

    Repair(Verification verification, VerifyReport report, boolean deletesForeign) {
        this.verification = verification;
        this.report = report;
        this.deletesForeign = deletesForeign;
        rows().forEach(row -> {
            PipelineTable subject = verification.subject(row.table());
            rereads.computeIfAbsent(subject.source().definition(), source -> new RereadPlan(source.polls()))
                    .add(subject.rows(), row.key());
        });
    }

    /** What {@link #carryOut} does, in words. */
    List<String> steps() {
        Map<String, Long> deletes = new TreeMap<>();
        doomed().forEach(document -> deletes.merge(
                document.kind() + " documents from " + document.address().index(), 1L, Long::sum));
        List<String> steps = new ArrayList<>();
        deletes.forEach((what, count) -> steps.add("delete " + count + " " + what));
        rereads.forEach((source, plan) -> plan.steps().forEach(step -> steps.add("have " + source + " " + step)));
        return steps;
    }

    void carryOut(ConnectClient connect, Duration patience) {
        delete(doomed());
        rereads.forEach((source, plan) -> connect.reread(source, plan, patience));
    }

    /**
     * For rows that a re-read has not mended. Somebody may have written or deleted their documents with a version that
     * no record will reach, and the index forgets that only some time after a delete.
     *
     * @return whether another re-read may help now
     */
    boolean outlastVersions(Duration patience, Consumer<String> tell) {
        long clock = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
        Duration memory = rows().filter(row -> row.kind() == DifferenceKind.MISSING || row.version() > clock)
                .map(row -> row.address().index())
                .distinct()
                .map(name -> IndexSettings.of(verification.index(), name).deletesRemembered())
                .max(Comparator.naturalOrder())
                .orElse(null);
        if (memory == null || memory.compareTo(patience) > 0) {
            return false;
        }
        tell.accept("Some rows did not get through. Waiting " + memory.toSeconds()
                + " s for the index to forget any version that bars them.");
        delete(rows().filter(row -> row.version() > clock));
        Waiting.pause(memory.plusSeconds(1)); // The server reads its clock only now and then.
        return true;
    }

    private Stream<Difference> rows() {
        return report.stream()
                .filter(one -> one.kind() == DifferenceKind.MISSING || one.kind() == DifferenceKind.STALE);
    }

    /** A rejected row has no address, so any stray of its table may be its last good document. */
    private Stream<Difference> doomed() {
        return report.stream().filter(one -> {
            VerifySummary.Table table = report.summary().tables().get(one.table());
            return (one.kind() == DifferenceKind.STRAY || (one.kind() == DifferenceKind.FOREIGN && deletesForeign))
                    && table != null
                    && table.differences().getOrDefault(DifferenceKind.REJECTED, 0L) == 0;
        });
    }

    /** Each goes only at the version that was seen, so a change that has come since stays. */
    private void delete(Stream<Difference> documents) {
        List<IndexInspection.Seen> bulk = new ArrayList<>();
        for (Iterator<Difference> left = documents.iterator(); left.hasNext(); ) {
            Difference document = left.next();
            bulk.add(new IndexInspection.Seen(document.address(), document.version()));
            if (bulk.size() == DELETES_PER_BULK || !left.hasNext()) {
                verification.index().remove(bulk);
                bulk.clear();
            }
        }
    }
}
