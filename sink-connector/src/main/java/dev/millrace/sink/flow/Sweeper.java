package dev.millrace.sink.flow;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt at a sweep. It deletes each document at the version that it found, so it cannot remove a later write. */
final class Sweeper {
    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
    /** A sweep of this many documents or fewer is never held for its size. */
    private static final long SMALL_SWEEP = 100;

    private final DocumentStore store;
    private final SinkMetrics metrics;
    private final IndexSweep sweep;
    private final ConflictResolver sender;
    /** Why the sweep is held, or empty. It is decided at the first document, so an idle sweep costs one search. */
    private @Nullable String hold;

    private long found;

    Sweeper(DocumentStore store, ConflictResolver sender, SinkMetrics metrics, IndexSweep sweep) {
        this.store = store;
        this.metrics = metrics;
        this.sweep = sweep;
        this.sender = sender;
    }

    void run() {
        store.scan(sweep, this::remove);
        boolean isHeld = hold != null && !hold.isEmpty();
        String what = found + " documents of " + sweep.destination().table() + " in "
                + sweep.destination().indices() + ", partition "
                + sweep.recordRef().partition().partition() + " ("
                + sweep.terms().reason() + ")";
        if (isHeld) {
            LOG.error("Held back the sweep of {}. {}", what, hold);
        } else {
            LOG.info("Swept {}", what);
        }
        sweep.wasHeld().complete(isHeld);
    }

    private void remove(List<StoredDocument> page) {
        List<BulkAction> removals = page.stream()
                .filter(copy -> !sweep.terms().sparedRows().contains(copy.rowHash()))
                .map(StoredDocument::removal)
                .toList();
        found += removals.size();
        if (!removals.isEmpty() && hold().isEmpty()) {
            List<WriteOutcome> outcomes = sender.apply(removals);
            metrics.add(SinkMetric.SWEPT, Collections.frequency(outcomes, WriteOutcome.DONE));
            RequestFailedException.throwUnlessSettled(outcomes);
        }
    }

    private String hold() {
        if (hold == null) {
            String given = sweep.terms().hold();
            hold = given.isEmpty() ? holdForSize() : given;
        }
        return hold;
    }

    private String holdForSize() {
        List<IndexSweep.Span> doubted = sweep.terms().doubted();
        long toDelete = doubted.isEmpty() ? 0 : store.count(sweep.destination(), doubted);
        if (toDelete <= SMALL_SWEEP) {
            return "";
        }
        long all = store.count(sweep.destination(), List.of(IndexSweep.Span.EVERYTHING));
        return toDelete <= all / 2
                ? ""
                : "The source has lost its position or changed its server, and " + toDelete + " of the table's " + all
                        + " documents have no row there. Check that the source reads the right server. If it does,"
                        + " name the table in its reread.tables, which releases the sweep.";
    }
}
