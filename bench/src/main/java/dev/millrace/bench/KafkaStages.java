package dev.millrace.bench;

import dev.millrace.testbed.Connector;
import dev.millrace.testbed.TestbedException;
import dev.millrace.testbed.Topics;
import dev.millrace.testbed.Wait;
import dev.millrace.testbed.Worker;
import java.time.Duration;
import java.util.Locale;

/** One contender's runs from MySQL into Kafka, on a worker of its own. */
final class KafkaStages implements AutoCloseable {
    private final Contender contender;
    private final Workload workload;
    private final Workers workers;
    private final Worker worker;
    private final Topics topics;

    KafkaStages(Contender contender, Workload workload, Workers workers) {
        this.contender = contender;
        this.workload = workload;
        this.workers = workers;
        this.worker = workers.start(contender.pluginPath(), "2g");
        this.topics = new Topics(workers.broker());
    }

    Contender contender() {
        return contender;
    }

    Result load(int run) {
        Connector connector = connector("load", run);
        String topic = createTopic(connector, "orders");
        return measure(connector, topic, workload.rows(), () -> start(connector, "shop\\.orders"));
    }

    /** Counted in table rows. Only Millrace can do this. */
    Result loadJoined(int run) {
        Connector connector = connector("join", run);
        String topic = Workload.joinedTopic(connector.name());
        topics.create(topic, 1);
        createTopic(connector, "pulse");
        Result documents = measure(
                connector, topic, workload.purchases(), () -> connector.start(workload.joinedSource(connector.name())));
        return new Result(
                documents.records() * Workload.ROWS_PER_PURCHASE, documents.seconds(), documents.cpuSeconds());
    }

    /** Leaves a stopped connector whose offset lies before the changes still to be made. */
    void parkStream(int run) {
        Connector connector = connector("stream", run);
        createTopic(connector, "stream");
        String ready = createTopic(connector, "ready");
        Wait wait = Wait.upTo(Duration.ofMinutes(5)).watching(connector);
        int existing = Integer.parseInt(workload.database().value("SELECT COUNT(*) FROM shop.ready"));
        start(connector, "shop\\.(stream|ready)");
        wait.until(connector.name() + " has loaded", () -> topics.changeOffsets(ready).length >= existing);
        workload.signalReady();
        wait.until(connector.name() + " streams", () -> topics.changeOffsets(ready).length > existing);
        connector.stop();
    }

    Result stream(int run) {
        Connector connector = connector("stream", run);
        return measure(connector, Workload.topic(connector.name(), "stream"), workload.rows(), connector::resume);
    }

    @Override
    public void close() {
        topics.close();
        workers.close(worker, label());
    }

    private Result measure(Connector connector, String topic, int records, Runnable start) {
        return measure(workers, topics, connector, topic, records, start);
    }

    /** It removes the connector and the topic. */
    static Result measure(
            Workers workers, Topics topics, Connector connector, String topic, int records, Runnable start) {
        // A pass over the empty table may have left a marker.
        long base = topics.endOffset(topic, 0);
        Trace trace = workers.observe(
                connector.worker(),
                connector.name(),
                () -> Trace.of(start, () -> topics.endOffset(topic, 0) - base, records, connector));
        connector.stop();
        connector.delete();
        long[] changes = topics.changeOffsets(topic);
        topics.delete(topic);
        if (changes.length != records) {
            throw new TestbedException(
                    "%s wrote %d change records, not %d".formatted(connector.name(), changes.length, records));
        }
        return trace.result(changes.length, changes[changes.length - 1] + 1 - base);
    }

    private void start(Connector connector, String tables) {
        connector.start(contender.settings(workload.database(), workers.broker(), connector.name(), tables));
    }

    private String createTopic(Connector connector, String table) {
        String topic = Workload.topic(connector.name(), table);
        topics.create(topic, 1);
        return topic;
    }

    private Connector connector(String stage, int run) {
        return worker.connector(label() + "_" + stage + run);
    }

    private String label() {
        return contender.name().toLowerCase(Locale.ROOT);
    }
}
