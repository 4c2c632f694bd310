package dev.millrace.sink.flow;

/**
 * Sends fewer and smaller bulks while a table loads and fresh changes arrive too. A load fills the cluster's
 * queue, and the changes would wait behind it. Once changes are late anyway, they need the full rate.
 */
final class AdaptiveBatchSize {
    private static final int LARGEST_SHORT_BULK = 500;
    private static final int SHORT_BULKS_PER_HALF_LIFE = 20;
    private static final int SHORT_BULKS_OF_A_LOAD = 4;

    private final BulkSettings settings;
    private final int shortBulk;
    private long loaded;
    private long fresh;
    private long sinceHalving;

    AdaptiveBatchSize(BulkSettings settings) {
        this.settings = settings;
        shortBulk = Math.min(LARGEST_SHORT_BULK, (settings.batchSize() + 1) / 2);
    }

    void note(Urgency urgency) {
        switch (urgency) {
            case LOADED -> loaded++;
            case FRESH -> fresh++;
            case LATE -> fresh = 0;
        }
        if (++sinceHalving == (long) SHORT_BULKS_PER_HALF_LIFE * shortBulk) {
            sinceHalving = 0;
            loaded /= 2;
            fresh /= 2;
        }
    }

    int batchSize() {
        return loadMeetsChanges() ? shortBulk : settings.batchSize();
    }

    int inFlight() {
        return loadMeetsChanges() ? (settings.inFlight() + 1) / 2 : settings.inFlight();
    }

    private boolean loadMeetsChanges() {
        return fresh > 0 && loaded >= (long) SHORT_BULKS_OF_A_LOAD * shortBulk;
    }
}
