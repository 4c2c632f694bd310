package dev.millrace.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.RandomShop;
import dev.millrace.testbed.TestbedException;
import dev.millrace.testbed.Worker;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The example source and sink, on all tables and documents. Its calls outlast an outage. */
final class Connectors implements AutoCloseable {
    private final Cluster cluster;
    private final Connector source;
    private final Connector sink;
    private final Map<String, String> sourceSettings;
    private final Map<String, String> sinkSettings;
    private int twins;
    private boolean wereOffsetsReset;

    Connectors(Setup setup, Cluster cluster) {
        this.cluster = cluster;
        String name = setup.name();
        source = cluster.workers().get(0).connector(name + "-source");
        sink = cluster.workers().get(0).connector(name + "-sink");

        sourceSettings = RandomShop.settings(name);
        sourceSettings.putAll(Ledger.settings(name));
        sourceSettings.putAll(Project.exampleSource(cluster.databases().primary(), name, name + "\\..*"));
        sourceSettings.putAll(Map.of(
                "documents", RandomShop.DOCUMENT + "," + Ledger.DOCUMENT,
                "database.port", String.valueOf(cluster.databases().address().port()),
                "sweep.enabled", String.valueOf(!setup.sabotage().contains(Sabotage.NO_SWEEPS)),
                "topic.creation.default.partitions", "3",
                // Small tables then take many chunks, and short silences are noticed.
                "incremental.snapshot.chunk.size", "100",
                "reread.min.interval.ms", "3000",
                "binlog.read.timeout.ms", "5000",
                "connect.timeout.ms", "5000",
                "database.query.timeout.ms", "10000"));
        if (setup.faults().contains(Fault.ADD_PARTITIONS)) {
            // By default the producer would use a new partition only minutes later.
            sourceSettings.put("producer.override.metadata.max.age.ms", "5000");
        }
        setup.groups().forEach(group -> append(group.sourceSettings(), sourceSettings));

        sinkSettings = Project.exampleSink(cluster.search(), name + "\\..*");
        sinkSettings.putAll(Map.of(
                "connection.url",
                "http://" + cluster.search().host() + ":"
                        + cluster.searchAddress().port(),
                "read.timeout.ms",
                "10000",
                "retry.backoff.max.ms",
                "2000"));
        setup.groups().forEach(group -> append(group.sinkSettings(), sinkSettings));
    }

    void start() {
        Time.insist(() -> source.start(sourceSettings));
        setSinkTasks(3);
    }

    List<Connector> both() {
        return List.of(source, sink);
    }

    void setSinkTasks(int count) {
        changeSink(Map.of("tasks.max", String.valueOf(count)));
    }

    /** Faults that strike together may each change some settings. */
    synchronized void changeSink(Map<String, String> changes) {
        sinkSettings.putAll(changes);
        Time.insist(() -> sink.start(sinkSettings));
    }

    synchronized String sinkSetting(String name) {
        return sinkSettings.getOrDefault(name, "");
    }

    String sinkGroup() {
        return "connect-" + sink.name();
    }

    void reread(List<String> patterns, int id) {
        sourceSettings.put("reread.tables", String.join(",", patterns));
        sourceSettings.put("reread.id", String.valueOf(id));
        Time.insist(() -> source.start(sourceSettings));
    }

    /** A second source with the same prefix. It is a new connector each time, so it has no offsets and loads all tables. */
    Connector startTwin() {
        Connector twin = source.worker().connector(source.name().replace("source", "twin-" + ++twins));
        Map<String, String> settings = new TreeMap<>(sourceSettings);
        // The operator's last request would release sweeps that the twin must leave held.
        settings.keySet().removeAll(Set.of("reread.tables", "reread.id"));
        Time.insist(() -> twin.start(settings));
        return twin;
    }

    void remove(Connector twin) {
        Time.LONG.until(twin.name() + " is gone", () -> Time.isSo(() -> isGoneAfterDelete(twin)));
    }

    /** A request may fail and take effect all the same, so only the answer to a further one is proof. */
    private static boolean isGoneAfterDelete(Connector twin) {
        JsonNode answer = twin.worker().request("DELETE", "/connectors/" + twin.name());
        return answer.path("error_code").asInt() == 404;
    }

    /** No other fault may resume the source while this one waits for it to stop. */
    synchronized void stopSource() {
        Time.insist(source::stop);
    }

    synchronized void resetSourceOffsets() {
        wereOffsetsReset = true;
        Time.insist(() -> {
            source.stop();
            source.resetOffsets().ifPresent(reason -> {
                throw new TestbedException("The source's offsets were not reset: " + reason);
            });
        });
    }

    synchronized boolean wereOffsetsReset() {
        return wereOffsetsReset;
    }

    synchronized void resumeSource() {
        Time.insist(source::resume);
    }

    boolean isSourceStopped() {
        return source.isStopped();
    }

    SourceOffset sourceOffset() {
        return new SourceOffset(source.offsets().at("/offsets/0/offset"));
    }

    /** Each worker runs sink tasks, and one of them the source's. */
    Worker worker(boolean withSource) {
        String place = source.status().at("/tasks/0/worker_id").asText();
        boolean onFirst = cluster.workers().get(0).url().endsWith("/" + place);
        return cluster.workers().get(onFirst == withSource ? 0 : 1);
    }

    private static void append(Map<String, String> more, Map<String, String> settings) {
        more.forEach((name, value) -> settings.merge(name, value, (first, second) -> first + "," + second));
    }

    @Override
    public void close() {
        both().forEach(Connector::delete);
    }
}
