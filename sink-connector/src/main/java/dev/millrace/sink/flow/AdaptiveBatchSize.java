package dev.millrace.sink.flow;

/**
 * Sends fewer and smaller bulks while a table loads and changes arrive too. A load fills the cluster's
 * queue, and the changes would wait behind it. Once changes are late anyway, they need a higher rate.
 */
final class AdaptiveBatchSize {
    private static final int LARGEST_SHORT_BULK = 500;
    private static final int SHORT_BULKS_PER_HALF_LIFE = 20;
    private static final int SHORT_BULKS_OF_A_LOAD = 4;

    private final BulkSettings settings;
    private final int shortBulk;
    private long loaded;
    private long changes;
    private boolean areChangesLate;
    private long sinceHalving;

    AdaptiveBatchSize(BulkSettings settings) {
        this.settings = settings;
        shortBulk = Math.min(LARGEST_SHORT_BULK, (settings.batchSize() + 1) / 2);
    }

    void note(Urgency urgency) {
        if (urgency == Urgency.LOADED) {
            loaded++;
        } else {
            changes++;
            areChangesLate = urgency == Urgency.LATE;
        }
        if (++sinceHalving == (long) SHORT_BULKS_PER_HALF_LIFE * shortBulk) {
            sinceHalving = 0;
            loaded /= 2;
            changes /= 2;
        }
    }

    int batchSize() {
        int besideChanges = areChangesLate ? Math.min(2 * shortBulk, settings.batchSize()) : shortBulk;
        return loadMeetsChanges() ? besideChanges : settings.batchSize();
    }

    int inFlight() {
        return loadMeetsChanges() && !areChangesLate ? (settings.inFlight() + 1) / 2 : settings.inFlight();
    }

    private boolean loadMeetsChanges() {
        return changes > 0 && loaded >= (long) SHORT_BULKS_OF_A_LOAD * shortBulk;
    }
}
