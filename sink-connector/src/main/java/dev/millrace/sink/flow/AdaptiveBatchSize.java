package dev.millrace.sink.flow;

/**
 * How much is sent at once. A load fills the cluster's queue, where fresh changes would wait behind it, so while both
 * come there are half as many bulks of half the size. Changes that are late already need the full rate instead.
 */
final class AdaptiveBatchSize {
    private static final int BULKS_PER_HALF_LIFE = 10;
    private static final int BULKS_OF_A_LOAD = 2;

    private final BulkSettings limits;
    private long loaded;
    private long fresh;
    private long sinceFading;

    AdaptiveBatchSize(BulkSettings limits) {
        this.limits = limits;
    }

    void note(Urgency urgency) {
        switch (urgency) {
            case LOADED -> loaded++;
            case FRESH -> fresh++;
            case LATE -> fresh = 0;
        }
        if (++sinceFading == (long) BULKS_PER_HALF_LIFE * limits.batchSize()) {
            sinceFading = 0;
            loaded /= 2;
            fresh /= 2;
        }
    }

    int batchSize() {
        return shortened(limits.batchSize());
    }

    int inFlight() {
        return shortened(limits.inFlight());
    }

    private int shortened(int most) {
        boolean loadMeetsChanges = fresh > 0 && loaded >= (long) BULKS_OF_A_LOAD * limits.batchSize();
        return loadMeetsChanges ? (most + 1) / 2 : most;
    }
}
