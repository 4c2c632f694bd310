package dev.millrace.bench;

import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Wait;
import dev.millrace.testbed.Worker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A source and a sink in one worker, with fresh topics. Each topic goes to the index of its name. */
record Route(Rig rig, Contender side, Connector source, Connector sink, TopicSet topics) implements AutoCloseable {
    static Route open(Rig rig, Contender side, Worker worker, String name, TopicSet topics) {
        // First, since learning it takes a route of its own.
        Optional<String> definition = side == Contender.PEERS ? Optional.of(rig.indexDefinition()) : Optional.empty();
        Route route = new Route(
                rig,
                side,
                worker.connector(name + "_source"),
                worker.connector(name + "_sink"),
                topics.delete().create());
        route.indices().forEach(Index::delete);
        definition.ifPresent(body -> route.indices().forEach(index -> index.create(body)));
        return route;
    }

    /** On Millrace's usual worker. */
    static Route open(Rig rig, String name, TopicSet topics) {
        return open(rig, Contender.MILLRACE, rig.worker(Contender.MILLRACE), name, topics);
    }

    List<Index> indices() {
        return topics.names().stream()
                .map(topic -> new Index(rig.search(), topic))
                .toList();
    }

    /** The one that is measured. */
    Index index() {
        return indices().get(0);
    }

    Map<String, String> sinkSettings() {
        return side.sinkSettings(rig.search(), String.join("|", topics.names()).replace(".", "\\."));
    }

    void startSink(Map<String, String> changes) {
        Connectors.startAndWait(sink, Settings.merge(sinkSettings(), changes));
    }

    /** Starts both connectors, and waits until the index has this many documents. */
    void fill(Map<String, String> settings, long documents) {
        startSink(Map.of());
        source.start(settings);
        waiting().until(index().name() + " is full", () -> index().writes() >= documents);
    }

    /** The clock starts with the first write or once work has {@code begun}, and the index ends with {@code documents}. */
    Run.Gauge gauge(long documents, BooleanSupplier begun) {
        return new Run.Gauge() {
            @Override
            public long progress() {
                long writes = index().writes();
                return writes == 0 && begun.getAsBoolean() ? 1 : writes;
            }

            @Override
            public boolean isComplete() {
                return progress() >= documents && index().count() == documents;
            }

            @Override
            public Duration interval() {
                return Duration.ofMillis(100);
            }
        };
    }

    /** Commits a change, and returns the nanoseconds until a document has this value. */
    long delay(Dataset data, String change, Index target, Object id, String pointer, int value) {
        data.database().run(change);
        long committed = System.nanoTime();
        waiting()
                .every(Duration.ofMillis(2))
                .until(
                        target.name() + " shows " + change,
                        () -> target.source(id).at(pointer).asInt() == value);
        return System.nanoTime() - committed;
    }

    Wait waiting() {
        return Wait.upTo(Run.PATIENCE).watching(source, sink);
    }

    @Override
    public void close() {
        Connectors.remove(source);
        Connectors.remove(sink);
        indices().forEach(Index::delete);
        topics.delete();
    }
}
