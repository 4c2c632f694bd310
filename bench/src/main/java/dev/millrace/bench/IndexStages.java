package dev.millrace.bench;

import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Jvm;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Topics;
import dev.millrace.testbed.Wait;
import dev.millrace.testbed.Worker;
import java.time.Duration;
import java.util.regex.Pattern;

/** Millrace's runs from MySQL into the index, with both connectors on one small worker. */
final class IndexStages implements AutoCloseable {
    static final String WORKER_HEAP = "256m";
    private static final Wait WAIT = Wait.upTo(Duration.ofMinutes(30));
    private static final String UPDATED = "{\"term\": {\"revision\": 2}}";

    private final Workload workload;
    private final Workers workers;
    private final Search search;
    private final Worker worker;
    private final Topics topics;

    /** One table on its way into the index of the same name as its topic. */
    private record Route(String table, String topic, Connector source, Connector sink) {}

    IndexStages(Workload workload, Workers workers) {
        this.workload = workload;
        this.workers = workers;
        this.search = Search.start(Search.Kind.selected(), Jvm.full("2g"));
        this.worker = workers.start(Project.plugins(), WORKER_HEAP);
        this.topics = new Topics(workers.broker());
    }

    Result load(int run) {
        String name = "index" + run;
        Route route = open(name, "orders");
        Trace trace = workers.observe(worker, name, () -> traceLoad(name, route));
        verifyAndRemove(route);
        return trace.result(workload.rows(), workload.rows());
    }

    /** From the commit of one UPDATE of every row until all can be found, the worker's restart included. */
    Result update() {
        workload.createArticles();
        Route route = open("update", "articles");
        traceLoad("update", route);
        long loaded = topics.endOffset(route.topic(), 0);

        workload.updateArticles();
        long committed = System.nanoTime();
        double cpuAtCommit = worker.cpuSeconds();
        Wait wait = WAIT.watching(route.source(), route.sink());
        wait.every(Duration.ofMillis(10))
                .until(
                        "half of the update is in Kafka",
                        () -> topics.endOffset(route.topic(), 0) - loaded >= workload.rows() / 2);
        double cpuBeforeKill = worker.cpuSeconds() - cpuAtCommit;
        worker.kill();
        System.err.printf(
                "Killed the worker with %d changes in Kafka and %d in the index%n",
                topics.endOffset(route.topic(), 0) - loaded, indexed(route) - workload.rows());

        worker.restart();
        Result result = workers.observe(worker, "update", () -> {
            wait.every(Duration.ofSeconds(1))
                    .until("the update is in the index", () -> search.count(route.topic(), UPDATED) >= workload.rows());
            double seconds = (System.nanoTime() - committed) / 1e9;
            return new Result(workload.rows(), seconds, cpuBeforeKill + worker.cpuSeconds());
        });
        verifyAndRemove(route);
        return result;
    }

    @Override
    public void close() {
        topics.close();
        workers.close(worker, "index");
        search.close();
    }

    private Route open(String name, String table) {
        Route route = new Route(
                table,
                Workload.topic(name, table),
                worker.connector(name + "-source"),
                worker.connector(name + "-sink"));
        topics.create(route.topic(), 1);
        route.sink().start(Project.exampleSink(search, Pattern.quote(route.topic())));
        return route;
    }

    private Trace traceLoad(String prefix, Route route) {
        return Trace.of(
                () -> route.source()
                        .start(Project.exampleSource(workload.database(), prefix, "shop\\." + route.table())),
                () -> indexed(route),
                workload.rows(),
                route.source(),
                route.sink());
    }

    private long indexed(Route route) {
        return search.request("GET", "/" + route.topic() + "/_stats/indexing")
                .at("/_all/primaries/indexing/index_total")
                .asLong();
    }

    /** The connectors run on during the check, so that a late sweep or replay gets its chance to do harm. */
    private void verifyAndRemove(Route route) {
        new IndexCheck(workload, search).require(route.topic(), route.table());
        for (Connector connector : new Connector[] {route.source(), route.sink()}) {
            connector.requireHealthy();
            connector.stop();
            connector.delete();
        }
        search.request("DELETE", "/" + route.topic());
        topics.delete(route.topic());
    }
}
