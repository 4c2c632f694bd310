package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.Failure;
import java.util.List;
import java.util.Optional;

/**
 * A sink and those of our sources that may feed it. Of a source's topics it reads only those that {@link #reads}.
 *
 * @param connect where they run; empty if they were read from files
 */
public record Pipeline(Definition sink, List<Definition> sources, Optional<Connect> connect) implements AutoCloseable {
    /** The pipeline that ends in this sink of a running cluster. */
    public static Pipeline find(Connect connect, String sink) {
        return among(connect.connectors(), sink, Optional.of(connect));
    }

    /** The name may be empty if there is only one sink. */
    public static Pipeline among(List<Definition> connectors, String name, Optional<Connect> connect) {
        List<Definition> sinks =
                connectors.stream().filter(one -> one.role() == Role.SINK).toList();
        List<Definition> named = sinks.stream()
                .filter(sink -> sink.name().equals(name.isEmpty() ? sink.owner() : name))
                .toList();
        if (named.size() != 1) {
            String where = connect.map(worker -> "at " + worker.url()).orElse("in these files");
            throw new Failure(
                    sinks.isEmpty()
                            ? "There is no Millrace sink " + where + "."
                            : "Name one of the sinks " + where + (connect.isEmpty() ? " with --sink: " : ": ") + sinks);
        }
        Subscription subscription = Subscription.of(named.get(0));
        return new Pipeline(
                named.get(0),
                connectors.stream()
                        .filter(one -> one.role().isSource() && feeds(one, subscription, connect))
                        .toList(),
                connect);
    }

    public boolean reads(String topic) {
        return Subscription.of(sink).includes(topic);
    }

    /** A transform may rename topics, which only a worker that has seen them can rule out. */
    private static boolean feeds(Definition source, Subscription subscription, Optional<Connect> connect) {
        return subscription.reaches(source)
                || (!source.list("transforms").isEmpty()
                        && connect.map(worker ->
                                        worker.topics(source.name()).stream().anyMatch(subscription::includes))
                                .orElse(true));
    }

    @Override
    public void close() {
        connect.ifPresent(Connect::close);
    }
}
