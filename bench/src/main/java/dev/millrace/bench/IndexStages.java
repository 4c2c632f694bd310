package dev.millrace.bench;

import dev.millrace.bench.Indexing.Route;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Worker;
import java.time.Duration;

/** Millrace's runs from a table into its index. */
record IndexStages(Indexing indexing, Workload workload) {
    private static final String UPDATED = "{\"term\": {\"revision\": 2}}";

    Result load(int run) {
        String prefix = "index" + run;
        Route route = indexing.open(prefix, Workload.topic(prefix, "orders"));
        Trace trace = indexing.observe(prefix, () -> load(route, prefix, "orders"));
        indexing.verifyAndRemove(route, "orders_documents", workload.rows());
        return trace.result(workload.rows(), workload.rows());
    }

    /** From the commit of one UPDATE of every row until all can be found, the worker's restart included. */
    Result update() {
        workload.createArticles();
        Route route = indexing.open("update", Workload.topic("update", "articles"));
        load(route, "update", "articles");
        long loaded = inKafka(route);
        Worker worker = indexing.worker();

        workload.updateArticles();
        long committed = System.nanoTime();
        double cpuAtCommit = worker.cpuSeconds();
        route.waiting()
                .every(Duration.ofMillis(10))
                .until("half of the update is in Kafka", () -> inKafka(route) - loaded >= workload.rows() / 2);
        double cpuBeforeKill = worker.cpuSeconds() - cpuAtCommit;
        worker.kill();
        System.err.printf(
                "Killed the worker with %d changes in Kafka and %d in the index%n",
                inKafka(route) - loaded, indexing.writes(route) - workload.rows());

        worker.restart();
        Result result = indexing.observe("update", () -> {
            route.waiting()
                    .every(Duration.ofSeconds(1))
                    .until(
                            "the update is in the index",
                            () -> indexing.search().count(route.index(), UPDATED) >= workload.rows());
            double seconds = (System.nanoTime() - committed) / 1e9;
            return new Result(workload.rows(), seconds, cpuBeforeKill + worker.cpuSeconds());
        });
        indexing.verifyAndRemove(route, "articles_documents", workload.rows());
        return result;
    }

    private Trace load(Route route, String prefix, String table) {
        return indexing.load(
                route, Project.exampleSource(workload.database(), prefix, "shop\\." + table), workload.rows());
    }

    private long inKafka(Route route) {
        return indexing.topics().endOffset(route.index(), 0);
    }
}
