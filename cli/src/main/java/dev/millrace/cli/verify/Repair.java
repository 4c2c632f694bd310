package dev.millrace.cli.verify;

import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.search.IndexSettings;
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

/** Mends the differences of a report. The source sends rows again, so only deletes go to the index from here. */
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
            PipelineTable table = verification.table(row.table());
            rereads.computeIfAbsent(table.source().spec(), source -> new RereadPlan(source.polls()))
                    .add(table.rows(), row.key());
        });
    }

    /** Describes what {@link #carryOut} would do. */
    List<String> steps() {
        Map<String, Long> deletes = new TreeMap<>();
        toDelete()
                .map(one -> one.kind() + " documents from " + one.address().index())
                .forEach(what -> deletes.merge(what, 1L, Long::sum));
        List<String> steps = new ArrayList<>();
        deletes.forEach((what, count) -> steps.add("delete " + count + " " + what));
        rereads.forEach((source, plan) -> plan.steps().forEach(step -> steps.add("have " + source + " " + step)));
        return steps;
    }

    void carryOut(ConnectClient connect, Duration patience) {
        delete(toDelete());
        rereads.forEach((source, plan) -> connect.reread(source, plan, patience));
    }

    /**
     * Prepares a second try for rows that a re-read has not mended. Somebody may have written or deleted their
     * documents with a version that no record will reach. This deletes such documents, and waits until the index has
     * forgotten the versions.
     *
     * @return whether another re-read may help now
     */
    boolean awaitVersionExpiry(Duration patience, Consumer<String> tell) {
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

    /**
     * The documents to delete. A table with a rejected row keeps all, since any stray may be that row's last good one.
     */
    private Stream<Difference> toDelete() {
        return report.stream().filter(one -> {
            VerifySummary.Table table = report.summary().tables().get(one.table());
            return (one.kind() == DifferenceKind.STRAY || (one.kind() == DifferenceKind.FOREIGN && deletesForeign))
                    && table != null
                    && table.differences().getOrDefault(DifferenceKind.REJECTED, 0L) == 0;
        });
    }

    /** Deletes each document only at the version that was seen, so that a later change stays. */
    private void delete(Stream<Difference> documents) {
        List<IndexInspection.Seen> bulk = new ArrayList<>();
        for (Iterator<Difference> left = documents.iterator(); left.hasNext(); ) {
            Difference document = left.next();
            bulk.add(new IndexInspection.Seen(
                    document.address(),
                    document.version(),
                    verification.table(document.table()).rows().origin().inDocuments()));
            if (bulk.size() == DELETES_PER_BULK || !left.hasNext()) {
                verification.index().remove(bulk);
                bulk.clear();
            }
        }
    }
}
