package dev.millrace.sink.flow;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One attempt at a sweep. It deletes each document at the version that it found, so it cannot remove a later write. */
final class Sweeper {
    private static final Logger LOG = LoggerFactory.getLogger(Sweeper.class);

    /** A sweep of this many documents or fewer is never held for its size. */
    private static final long SMALL_SWEEP = 100;

    /** Up to this many documents are gathered before the first is deleted, which spares a search to count them. */
    private static final int MAX_GATHERED = 10_000;

    private final DocumentStore store;
    private final SinkMetrics metrics;
    private final IndexSweep sweep;
    private final ConflictResolver sender;
    private final Runnable whenDeleted;
    private final List<StoredDocument> gathered = new ArrayList<>();

    private Decision decision = Decision.UNDECIDED;
    private String whyHeld = "";
    private long found;

    /** It is taken only before the first delete, so an idle sweep costs one search. */
    private enum Decision {
        UNDECIDED,
        DELETE,
        HOLD
    }

    Sweeper(DocumentStore store, ConflictResolver sender, SinkMetrics metrics, IndexSweep sweep, Runnable whenDeleted) {
        this.store = store;
        this.metrics = metrics;
        this.sweep = sweep;
        this.sender = sender;
        this.whenDeleted = whenDeleted;
    }

    void run() {
        store.scan(sweep, this::gather);
        removeGathered(() -> found);
        boolean isHeld = decision == Decision.HOLD;
        String what = found + " documents of " + sweep.destination().table() + " in "
                + sweep.destination().indices() + ", partition "
                + sweep.recordRef().partition().partition() + " ("
                + sweep.terms().reason() + ")";
        if (isHeld) {
            LOG.error("Held back the sweep of {}. {}", what, whyHeld);
        } else {
            LOG.info("Swept {}", what);
        }
        sweep.wasHeld().complete(isHeld);
    }

    private void gather(List<StoredDocument> page) {
        for (StoredDocument copy : page) {
            if (!sweep.terms().sparedRows().contains(copy.rowHash())) {
                gathered.add(copy);
                found++;
            }
        }
        if (decision != Decision.UNDECIDED || gathered.size() >= MAX_GATHERED) {
            removeGathered(this::countByScan);
        }
    }

    /** {@code total} gives the number of documents that the whole sweep would delete. */
    private void removeGathered(LongSupplier total) {
        if (decision == Decision.UNDECIDED && !gathered.isEmpty()) {
            whyHeld = sweep.terms().hold().isEmpty()
                    ? holdForSize(total)
                    : sweep.terms().hold();
            decision = whyHeld.isEmpty() ? Decision.DELETE : Decision.HOLD;
        }
        if (!gathered.isEmpty() && decision == Decision.DELETE) {
            try {
                List<WriteOutcome> outcomes = sender.apply(
                        gathered.stream().map(StoredDocument::removal).toList());
                metrics.add(SinkMetric.SWEPT, Collections.frequency(outcomes, WriteOutcome.DONE));
                RequestFailedException.throwUnlessSettled(outcomes);
            } finally {
                whenDeleted.run();
            }
        }
        gathered.clear();
    }

    private long countByScan() {
        AtomicLong count = new AtomicLong();
        store.scan(sweep, page -> count.addAndGet(page.size()));
        return count.get();
    }

    private String holdForSize(LongSupplier total) {
        IndexSweep.Terms terms = sweep.terms();
        long toDelete = terms.doubted().isEmpty() ? 0 : store.count(sweep.destination(), terms.doubted());
        if (toDelete <= SMALL_SWEEP) {
            return "";
        }
        // The pass's length gives all partitions one verdict, however few documents one of them has.
        long withoutRow = toDelete - terms.maxRows();
        if (withoutRow > Math.max(SMALL_SWEEP, terms.maxRows())) {
            return doubtOfServer("at least " + withoutRow + " of the table's documents");
        }
        IndexSweep.Span share = IndexSweep.Span.EVERYTHING;
        String where = "";
        if (!terms.skipped().isEmpty()) {
            // Skipped documents look like those of deleted rows, and only this partition's can be told apart.
            int partition = sweep.recordRef().partition().partition();
            share = new IndexSweep.Span(partition, partition, Long.MAX_VALUE);
            where = " from partition " + partition;
            toDelete = Math.min(toDelete, total.getAsLong());
            if (toDelete * terms.partitions() <= SMALL_SWEEP) {
                return "";
            }
        }
        long all = store.count(sweep.destination(), List.of(share));
        return toDelete <= all / 2 ? "" : doubtOfServer(toDelete + " of the table's " + all + " documents" + where);
    }

    private static String doubtOfServer(String documents) {
        return "The source has lost its position or changed its server, and " + documents + " have no row there."
                + " Check that the source reads the right server. If it does, name the table in its reread.tables, which"
                + " releases the sweep.";
    }
}
