package dev.millrace.chaos;

import static java.util.Map.entry;

import dev.millrace.testbed.Broker;
import dev.millrace.testbed.Jvm;
import dev.millrace.testbed.Meanwhile;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.TestbedException;
import dev.millrace.testbed.Worker;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A primary and a replica, a broker, two workers of one group, and a search node behind a proxy. */
record Cluster(Databases databases, Broker broker, List<Worker> workers, Search search, Proxy searchAddress)
        implements AutoCloseable {
    static final String GROUP = "chaos";

    static Cluster start(Setup setup, Servers servers, Timeline timeline) {
        Meanwhile<Databases> databases = Meanwhile.get(() -> new Databases(setup, servers, timeline));
        Meanwhile<Search> node = Meanwhile.get(() -> servers.add("search", startSearch()));
        Broker broker = servers.add("broker", Broker.start(Broker.selectedVersion(), kafkaJvm()));
        List<Meanwhile<Worker>> workers = Stream.generate(() ->
                        Meanwhile.get(() -> servers.add("worker", startWorker(broker, setup.mode()))))
                .limit(2)
                .toList();
        Search search = node.await();
        return new Cluster(
                databases.await(),
                broker,
                workers.stream().map(Meanwhile::await).toList(),
                search,
                Proxy.to(search.port()));
    }

    private static Search startSearch() {
        Search search = Search.start(Search.Kind.selected(), Jvm.light("512m"));
        // The node forgets a delete's version after 5 s, not 60, so that faults of seconds outlast that memory.
        String template = """
                {"index_patterns": ["seed*"], "template": {"settings": {"gc_deletes": "5s"}}}""";
        if (search.request("PUT", "/_index_template/chaos", template).has("error")) {
            throw new TestbedException("The search node refused the index template");
        }
        return search;
    }

    /** Time-outs are short, so that a fault of seconds moves tasks. */
    private static Worker startWorker(Broker broker, Mode mode) {
        return Worker.start(
                broker,
                Project.plugins(),
                kafkaJvm(),
                Map.ofEntries(
                        entry("group.id", GROUP),
                        entry("exactly.once.source.support", mode == Mode.EXACTLY_ONCE ? "enabled" : "disabled"),
                        entry("session.timeout.ms", "6000"),
                        entry("heartbeat.interval.ms", "1000"),
                        entry("rebalance.timeout.ms", "20000"),
                        entry("worker.unsync.backoff.ms", "1000"),
                        entry("consumer.session.timeout.ms", "6000"),
                        entry("consumer.heartbeat.interval.ms", "1000")));
    }

    private static Jvm kafkaJvm() {
        return Jvm.light("384m").with("-XX:+UseSerialGC");
    }

    /** The servers are ended by {@link Servers}. */
    @Override
    public void close() {
        searchAddress.close();
        databases.address().close();
    }
}
