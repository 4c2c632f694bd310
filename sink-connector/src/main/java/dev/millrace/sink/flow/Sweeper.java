package dev.millrace.sink.flow;

import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt at a sweep. It deletes each document at the version that it found, so it cannot remove a later write. */
final class Sweeper {
    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);
    /** A sweep of this many documents or fewer is never held for its size. */
    private static final long SMALL_SWEEP = 100;

    private final DocumentStore store;
    private final SinkCounters tally;
    private final IndexSweep purge;
    private final BooleanSupplier isOwned;
    /** Decided at the first document, so that a sweep with nothing to remove costs one search. */
    private @Nullable String hold;

    private long found;

    Sweeper(DocumentStore store, SinkCounters tally, IndexSweep purge, BooleanSupplier isOwned) {
        this.store = store;
        this.tally = tally;
        this.purge = purge;
        this.isOwned = isOwned;
    }

    void run() {
        store.scan(purge, this::remove);
        boolean isHeld = hold != null && !hold.isEmpty();
        String what = found + " documents of " + purge.destination().table() + " in "
                + purge.destination().indices() + ", partition "
                + purge.receipt().partition().partition() + " (" + purge.terms().reason() + ")";
        if (isHeld) {
            LOG.error("Held back the sweep of {}. {}", what, hold);
        } else {
            LOG.info("Swept {}", what);
        }
        purge.wasHeld().complete(isHeld);
    }

    private void remove(List<StoredDocument> page) {
        List<BulkAction> removals = page.stream()
                .filter(copy -> !purge.terms().sparedRows().contains(copy.rowHash()))
                .map(StoredDocument::removal)
                .toList();
        found += removals.size();
        if (!removals.isEmpty() && hold().isEmpty()) {
            List<WriteOutcome> outcomes = new ConflictResolver(store).apply(removals, isOwned);
            tally.swept.add(Collections.frequency(outcomes, WriteOutcome.DONE));
            RequestFailedException.throwUnlessSettled(outcomes);
        }
    }

    private String hold() {
        if (hold == null) {
            hold = purge.terms().hold().isEmpty()
                    ? holdForSize()
                    : purge.terms().hold();
        }
        return hold;
    }

    private String holdForSize() {
        List<IndexSweep.Span> doubted = purge.terms().doubted();
        long doomed = doubted.isEmpty() ? 0 : store.count(purge.destination(), doubted);
        if (doomed <= SMALL_SWEEP) {
            return "";
        }
        long all = store.count(purge.destination(), List.of(IndexSweep.Span.EVERYTHING));
        return doomed <= all / 2
                ? ""
                : "The source has lost its position or changed its server, and " + doomed + " of the table's " + all
                        + " documents have no row there. Check that the source reads the right server. If it does,"
                        + " name the table in its reread.tables, which releases the sweep.";
    }
}
