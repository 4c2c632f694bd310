package dev.millrace.bench;

import dev.millrace.testbed.Worker;
import java.time.Duration;

/** From the commit of one UPDATE of every row until all can be found, with a kill of the small worker midway. */
record UpdateStage(Rig rig) {
    private static final String UPDATED = "{\"term\": {\"revision\": 2}}";

    void measure() {
        Dataset shop = rig.shop();
        shop.add("articles");
        Worker worker = rig.smallWorker();
        try (Route route = Route.open(rig, Contender.MILLRACE, worker, "update", shop.topics("articles"))) {
            route.fill(shop.source(Contender.MILLRACE, "articles"), shop.rows());
            long loaded = route.topics().size();

            shop.run("UPDATE articles SET revision = 2, body = UPPER(body)");
            long committed = System.nanoTime();
            route.waiting()
                    .every(Duration.ofMillis(10))
                    .until(
                            "half of the update is in Kafka",
                            () -> route.topics().size() - loaded >= shop.rows() / 2);
            worker.restart();
            route.waiting()
                    .every(Duration.ofSeconds(1))
                    .until(
                            "the update is in the index",
                            () -> rig.search().count(route.index().name(), UPDATED) >= shop.rows());
            double seconds = (System.nanoTime() - committed) / 1e9;

            route.index().verify(shop, "articles_documents", 1);
            rig.report()
                    .note(
                            Report.format("one UPDATE of %,d rows of 1 KB, with a worker kill", shop.rows()),
                            Report.format("%.1f s", seconds));
        }
    }
}
