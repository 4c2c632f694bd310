package dev.millrace.bench;

import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Jvm;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.TestbedException;
import dev.millrace.testbed.Topics;
import dev.millrace.testbed.Wait;
import dev.millrace.testbed.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A search node, and one small worker for both of Millrace's connectors. */
record Indexing(Workload workload, Workers workers, Search search, Worker worker, Topics topics)
        implements AutoCloseable {
    static final String WORKER_HEAP = "256m";
    private static final int PAGE = 5000;

    /** The connectors for the topics under one prefix. The index that is measured has its topic's name. */
    record Route(String index, Connector source, Connector sink) {
        Wait waiting() {
            return Wait.upTo(Duration.ofMinutes(30)).watching(source, sink);
        }
    }

    static Indexing start(Workload workload, Workers workers) {
        return new Indexing(
                workload,
                workers,
                Search.start(Search.Kind.selected(), Jvm.full("2g")),
                workers.start(Project.plugins(), WORKER_HEAP),
                new Topics(workers.broker()));
    }

    /** Creates the topic and starts the sink. */
    Route open(String prefix, String topic) {
        Route route = new Route(topic, worker.connector(prefix + "-source"), worker.connector(prefix + "-sink"));
        topics.create(topic, 1);
        route.sink().start(Project.exampleSink(search, prefix + "\\..*"));
        return route;
    }

    /** Starts the source, and follows the index until it has taken this many documents. */
    Trace load(Route route, Map<String, String> source, int documents) {
        return Trace.of(
                () -> route.source().start(source), () -> writes(route), documents, route.source(), route.sink());
    }

    <T> T observe(String name, Supplier<T> run) {
        return workers.observe(worker, name, run);
    }

    long writes(Route route) {
        return search.request("GET", "/" + route.index() + "/_stats/indexing")
                .at("/_all/primaries/indexing/index_total")
                .asLong();
    }

    /**
     * Compares every field of every document with a view of ids and documents, then removes the route. The connectors
     * run on during the check, so that a late sweep or replay gets its chance to do harm.
     */
    void verifyAndRemove(Route route, String view, int rows) {
        long documents = search.count(route.index(), Search.MATCH_ALL);
        if (documents != rows) {
            throw new TestbedException("%s holds %d documents, not %d".formatted(route.index(), documents, rows));
        }
        for (int from = 1; from <= rows; from += PAGE) {
            verifyPage(route.index(), view, from, from + PAGE - 1);
        }
        for (Connector connector : List.of(route.source(), route.sink())) {
            connector.requireHealthy();
            connector.stop();
            connector.delete();
        }
        search.request("DELETE", "/" + route.index());
        topics.delete(route.index());
    }

    private void verifyPage(String index, String view, int from, int to) {
        Documents want = Documents.selected(
                workload.database(), "SELECT * FROM shop." + view + " WHERE id BETWEEN " + from + " AND " + to);
        Documents got =
                Documents.matching(search, index, "{\"range\":{\"id\":{\"gte\":" + from + ",\"lte\":" + to + "}}}");
        want.differenceFrom(got).ifPresent(difference -> {
            throw new TestbedException(index + " differs from MySQL: " + difference);
        });
    }

    @Override
    public void close() {
        topics.close();
        workers.close(worker, "index");
        search.close();
    }
}
