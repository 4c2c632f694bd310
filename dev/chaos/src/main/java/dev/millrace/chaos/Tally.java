package dev.millrace.chaos;

/**
 * What a campaign that passed went through.
 *
 * @param documents how many the last comparison covered
 * @param searches for the lasting rows' documents that were answered
 * @param restarts of tasks that Connect itself had failed
 * @param rereads that the operator had to ask for
 * @param stepsBack of counters, which only the default mode allows
 */
record Tally(
        int faults,
        int scripts,
        int comparisons,
        int documents,
        int searches,
        int restarts,
        int rereads,
        int stepsBack) {
    @Override
    public String toString() {
        return "%d faults, %d scripts, %d comparisons, %d documents, %d searches, %d task restarts, %d re-reads asked for, %d steps back"
                .formatted(faults, scripts, comparisons, documents, searches, restarts, rereads, stepsBack);
    }
}
