package dev.millrace.bench;

import dev.millrace.testbed.Broker;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Jvm;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.TestbedException;
import dev.millrace.testbed.Topics;
import dev.millrace.testbed.Worker;
import java.util.Map;
import java.util.regex.Pattern;

/** Millrace's load from MySQL into the index, with both connectors on one small worker. */
final class IndexStage implements AutoCloseable {
    static final String WORKER_HEAP = "256m";

    private final Workload workload;
    private final Search search;
    private final Worker worker;
    private final Topics topics;

    IndexStage(Workload workload, Broker broker) {
        this.workload = workload;
        this.search = Search.start(Search.Kind.selected(), Jvm.full("2g"));
        this.worker = Worker.start(broker, Project.plugins(), Jvm.full(WORKER_HEAP), Map.of());
        this.topics = new Topics(broker);
    }

    Result load(int run) {
        String prefix = "index" + run;
        String topic = Workload.topic(prefix, "orders");
        Connector source = worker.connector(prefix + "-source");
        Connector sink = worker.connector(prefix + "-sink");
        topics.create(topic, 1);
        sink.start(Project.exampleSink(search, Pattern.quote(topic)));
        Trace trace = Trace.of(
                () -> source.start(Project.exampleSource(workload.database(), prefix, "shop\\.orders")),
                () -> search.request("GET", "/" + topic + "/_stats/indexing")
                        .at("/_all/primaries/indexing/index_total")
                        .asLong(),
                workload.rows(),
                source,
                sink);
        source.delete();
        sink.stop();

        search.request("POST", "/" + topic + "/_refresh");
        long documents =
                search.request("GET", "/" + topic + "/_count").path("count").asLong();
        if (documents != workload.rows()) {
            throw new TestbedException("The index holds %d documents, not %d".formatted(documents, workload.rows()));
        }
        search.request("DELETE", "/" + topic);
        topics.delete(topic);
        return trace.result(documents, documents);
    }

    @Override
    public void close() {
        topics.close();
        worker.close();
        search.close();
    }
}
