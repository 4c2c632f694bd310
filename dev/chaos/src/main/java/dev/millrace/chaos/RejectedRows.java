package dev.millrace.chaos;

import dev.millrace.testbed.TestbedException;
import dev.millrace.testbed.Topics;
import java.util.Map;

/** The index rejects rows of a pass, and the sink sends them to a dead-letter topic. They exist, so no sweep may take them. */
record RejectedRows(Strike strike) {
    void run() {
        String topic = "dead-letters-" + strike.setup().name();
        // These stay for the rest of the seed, since the sink may meet the rows long after they are corrected.
        strike.connectors()
                .changeSink(Map.of(
                        "errors.tolerance", "all",
                        "errors.deadletterqueue.topic.name", topic,
                        "errors.deadletterqueue.topic.replication.factor", "1"));
        // The sink spares up to 64 rejected rows of a partition one by one, and holds the sweep for more.
        int every = strike.random().nextBoolean() ? 1 : 15;
        strike.timeline().note("  one parcel in " + every + " gets a code that the index rejects");
        try (Topics topics = new Topics(strike.cluster().broker())) {
            long before = lettersIn(topics, topic);
            strike.workload().submit(Parcels.spoil(every));
            strike.workload().submit(Ledger.STATEMENT_CHANGES);
            strike.awaitSign("dead letters arrive", () -> lettersIn(topics, topic) > before);
        }
        // The pass and its sweep come meanwhile.
        strike.pass(5, 12);
        strike.workload().submit(Parcels.CORRECTION);
    }

    /** It counts none before the sink has made the topic, and while the broker is down. */
    private static long lettersIn(Topics topics, String topic) {
        try {
            return topics.partitions(topic) > 0 ? topics.endOffset(topic, 0) : 0;
        } catch (TestbedException e) {
            return 0;
        }
    }
}
