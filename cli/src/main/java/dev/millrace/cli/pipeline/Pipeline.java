package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import java.util.List;
import java.util.Optional;

/**
 * A sink, and those of our sources that may feed it.
 *
 * @param connect the worker that runs them, or empty if they were read from files
 */
public record Pipeline(ConnectorSpec sink, List<ConnectorSpec> sources, Optional<ConnectClient> connect) {
    /** Finds the pipeline that ends in this sink of a running cluster. */
    public static Pipeline find(ConnectClient connect, String sink) {
        return among(connect.connectors(), sink, Optional.of(connect));
    }

    /** Finds the pipeline of the named sink. The name may be empty if there is only one sink. */
    public static Pipeline among(List<ConnectorSpec> connectors, String name, Optional<ConnectClient> connect) {
        List<ConnectorSpec> sinks = connectors.stream()
                .filter(one -> one.kind() == ConnectorKind.SINK)
                .toList();
        List<ConnectorSpec> named = sinks.stream()
                .filter(one -> name.isEmpty() || one.name().equals(name))
                .toList();
        if (named.size() != 1) {
            String where = connect.map(worker -> "at " + worker.url()).orElse("in these files");
            throw new CommandException(
                    sinks.isEmpty()
                            ? "There is no Millrace sink " + where + "."
                            : "Name one of the sinks " + where + (connect.isEmpty() ? " with --sink: " : ": ") + sinks);
        }

        ConnectorSpec sink = named.get(0);
        List<ConnectorSpec> sources = connectors.stream()
                .filter(one -> one.kind().isSource() && feeds(one, sink, connect))
                .toList();
        return new Pipeline(sink, sources, connect);
    }

    /** Whether the source may feed the sink. A transform may rename topics, and only a worker knows the new names. */
    public static boolean feeds(ConnectorSpec source, ConnectorSpec sink, Optional<ConnectClient> connect) {
        TopicSubscription subscription = TopicSubscription.of(sink);
        return subscription.reaches(source)
                || (!source.list("transforms").isEmpty()
                        && connect.map(worker ->
                                        worker.topics(source.name()).stream().anyMatch(subscription::includes))
                                .orElse(true));
    }
}
