package dev.millrace.cli.status;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.ConnectorState;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.SinkOffsets;
import dev.millrace.cli.pipeline.TopicSubscription;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.reindex.UnfedIndices;
import dev.millrace.source.api.SourceProgress;
import dev.millrace.source.api.SourceReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gathers each connector's status. Only Connect must answer: what another server does not tell is left open, with a note.
 *
 * @param kafka is null if its address is unknown
 * @param all the cluster's connectors
 * @param findsUnfed whether to look for indices that no table feeds, which searches all indices
 */
record StatusCollector(
        ConnectClient connect, @Nullable KafkaStatus kafka, List<ConnectorSpec> all, boolean findsUnfed) {
    /** {@code name} is that of one connector, or "" for all. Sources come first. */
    List<ConnectorStatus> collect(String name) {
        List<ConnectorSpec> chosen = name.isEmpty() ? all : named(name);
        return chosen.stream()
                .sorted(Comparator.comparing(one -> !one.kind().isSource()))
                .map(this::statusOf)
                .toList();
    }

    /** Lists only the troubled tables, which needs no query to a database. */
    List<String> troubles() {
        return all.stream()
                .flatMap(one -> troublesOf(one).stream().map(trouble -> one.name() + ": " + trouble))
                .toList();
    }

    private List<String> troublesOf(ConnectorSpec connector) {
        if (connector.kind().isSource()) {
            return connect.progress(connector).troubles();
        }
        String group = connector.text("consumer.override.group.id");
        return connector.kind() == ConnectorKind.SINK && kafka != null
                ? kafka.sinkProblems(
                        group.isEmpty() ? "connect-" + connector.name() : group,
                        TopicSubscription.of(connector)::includes)
                : List.of();
    }

    private List<ConnectorSpec> named(String name) {
        List<ConnectorSpec> chosen = new ArrayList<>(all);
        chosen.removeIf(one -> !one.name().equals(name));
        if (chosen.isEmpty()) {
            throw new CommandException("Name one of the connectors at " + connect.url() + ": " + all);
        } else if (chosen.get(0).kind() == ConnectorKind.SINK) {
            chosen.addAll(Pipeline.among(all, name, Optional.of(connect)).sources());
        }
        return chosen;
    }

    private ConnectorStatus statusOf(ConnectorSpec connector) {
        List<String> notes = new ArrayList<>();
        List<String> troubles = new ArrayList<>();
        ConnectorStatus.Lag lag = null;
        ConnectorStatus.Load load = null;
        Long deadLetters = null;
        try {
            // The figures that need the fewest servers come first, since the first failure ends the attempt.
            if (connector.kind().isSource()) {
                SourceProgress progress = connect.progress(connector);
                troubles.addAll(progress.troubles());
                ConnectorSpec impatient = connector.with(Map.of(SourceReader.CONNECT_TIMEOUT, "5000"));
                SourceStatus source = new SourceStatus(impatient, progress);
                load = source.loadInTables();
                lag = source.lag();
                load = source.loadInRows(all);
            } else if (connector.kind() == ConnectorKind.SINK && kafka != null) {
                TopicSubscription topics = TopicSubscription.of(connector);
                long records = kafka.count(topics::includes, SinkOffsets.read(connect, connector.name()));
                lag = new ConnectorStatus.Lag(records, ConnectorStatus.Unit.RECORDS);
                deadLetters = countDeadLetters(connector, kafka, notes);
                troubles.addAll(troublesOf(connector));
            } else if (connector.kind() == ConnectorKind.SINK) {
                notes.add("Give --bootstrap-server to see its lag, dead letters, paused tables and held sweeps.");
            }
        } catch (RuntimeException e) {
            notes.add(CommandException.describe(e));
        }
        if (findsUnfed && connector.kind() == ConnectorKind.SINK) {
            notes.addAll(unfedIndices(connector));
        }
        ConnectorState state = connect.state(connector.name());
        return new ConnectorStatus(
                connector.name(),
                state.summary(),
                Collections.frequency(state.tasks(), "RUNNING"),
                state.tasks().size(),
                lag,
                load,
                deadLetters,
                state.error().orElse(null),
                notes,
                troubles);
    }

    private List<String> unfedIndices(ConnectorSpec sink) {
        try {
            return UnfedIndices.of(
                    Pipeline.among(all, sink.name(), Optional.of(connect)), all, new WorkerSetup(null, List.of()));
        } catch (RuntimeException e) {
            return List.of("Cannot look for indices that no table feeds. " + CommandException.describe(e));
        }
    }

    /** A failure here is only noted, so that it does not hide the sink's problems. */
    private static @Nullable Long countDeadLetters(ConnectorSpec sink, KafkaStatus kafka, List<String> notes) {
        try {
            String topic = sink.text("errors.deadletterqueue.topic.name");
            return topic.isEmpty() ? null : kafka.count(topic::equals, Map.of());
        } catch (CommandException e) {
            notes.add(CommandException.describe(e));
            return null;
        }
    }
}
