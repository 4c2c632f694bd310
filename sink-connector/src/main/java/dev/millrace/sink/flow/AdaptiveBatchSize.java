package dev.millrace.sink.flow;

/**
 * Halves the size and the number of bulks while a table loads and fresh changes arrive too. A load fills the cluster's
 * queue, and the changes would wait behind it. Once changes are late anyway, they need the full rate.
 */
final class AdaptiveBatchSize {
    private static final int BULKS_PER_HALF_LIFE = 10;
    private static final int BULKS_OF_A_LOAD = 2;

    private final BulkSettings settings;
    private long loaded;
    private long fresh;
    private long sinceHalving;

    AdaptiveBatchSize(BulkSettings settings) {
        this.settings = settings;
    }

    void note(Urgency urgency) {
        switch (urgency) {
            case LOADED -> loaded++;
            case FRESH -> fresh++;
            case LATE -> fresh = 0;
        }
        if (++sinceHalving == (long) BULKS_PER_HALF_LIFE * settings.batchSize()) {
            sinceHalving = 0;
            loaded /= 2;
            fresh /= 2;
        }
    }

    int batchSize() {
        return adapt(settings.batchSize());
    }

    int inFlight() {
        return adapt(settings.inFlight());
    }

    private int adapt(int configured) {
        boolean loadMeetsChanges = fresh > 0 && loaded >= (long) BULKS_OF_A_LOAD * settings.batchSize();
        return loadMeetsChanges ? (configured + 1) / 2 : configured;
    }
}
