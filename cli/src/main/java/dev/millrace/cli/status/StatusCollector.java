package dev.millrace.cli.status;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.ConnectorState;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.SinkOffsets;
import dev.millrace.cli.pipeline.TopicSubscription;
import dev.millrace.source.api.SourceProgress;
import dev.millrace.source.api.SourceReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the status. Only Connect must answer: what another server does not tell is left open, with a note.
 *
 * @param name of the connector that is asked for, or empty for all
 */
record StatusCollector(ConnectClient connect, Optional<KafkaStatus> topics, String name) {

    List<ConnectorStatus> rows() {
        List<ConnectorSpec> all = connect.connectors();
        List<ConnectorSpec> sinks =
                all.stream().filter(one -> one.role() == ConnectorKind.SINK).toList();
        return chosen(all).stream()
                .sorted(Comparator.comparing(one -> !one.role().isSource()))
                .map(one -> row(one, sinks))
                .toList();
    }

    private List<ConnectorSpec> chosen(List<ConnectorSpec> all) {
        if (name.isEmpty()) {
            return all;
        }
        List<ConnectorSpec> chosen = new ArrayList<>(all.stream()
                .filter(one -> one.name().equals(name) || one.owner().equals(name))
                .toList());
        if (chosen.isEmpty()) {
            throw new CommandException("Name one of the connectors at " + connect.url() + ": " + all);
        } else if (chosen.get(0).role() == ConnectorKind.SINK) {
            chosen.addAll(Pipeline.among(all, name, Optional.of(connect)).sources());
        }
        return chosen;
    }

    private ConnectorStatus row(ConnectorSpec connector, List<ConnectorSpec> sinks) {
        List<String> notes = new ArrayList<>();
        ConnectorStatus.Lag lag = null;
        ConnectorStatus.Load load = null;
        Long deadLetters = null;
        List<String> troubles = List.of();
        if (connector.role().isSource()) {
            SourceProgress offsets = attempt(() -> connect.progress(connector), notes);
            if (offsets != null) {
                troubles = offsets.troubles();
                ConnectorSpec impatient = connector.with(Map.of(SourceReader.CONNECT_TIMEOUT, "5000"));
                List<ConnectorSpec> fed = attempt(() -> fedBy(connector, sinks), notes);
                SourceStatus source = new SourceStatus(impatient, offsets, fed == null ? List.of() : fed);
                lag = attempt(source::lag, notes);
                load = notes.isEmpty() ? attempt(source::load, notes) : null;
                load = load == null ? source.tables() : load;
            }
        } else if (connector.role() == ConnectorKind.SINK && topics.isEmpty()) {
            notes.add("Give --bootstrap-server to see its lag, dead letters, paused tables and held sweeps.");
        } else if (connector.role() == ConnectorKind.SINK) {
            lag = attempt(() -> lag(connector, topics.orElseThrow()), notes);
            deadLetters = lag == null ? null : attempt(() -> deadLetters(connector, topics.orElseThrow()), notes);
            troubles = lag == null
                    ? troubles
                    : Objects.requireNonNullElse(
                            attempt(() -> problems(connector, topics.orElseThrow()), notes), troubles);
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

    private static List<ConnectorSpec> fedBy(ConnectorSpec source, List<ConnectorSpec> sinks) {
        return sinks.stream()
                .filter(sink -> !Pipeline.among(List.of(source, sink), sink.name(), Optional.empty())
                        .sources()
                        .isEmpty())
                .toList();
    }

    private ConnectorStatus.Lag lag(ConnectorSpec sink, KafkaStatus kafka) {
        return new ConnectorStatus.Lag(
                kafka.count(TopicSubscription.of(sink)::includes, SinkOffsets.read(connect, sink.name())),
                ConnectorStatus.Unit.RECORDS);
    }

    private static List<String> problems(ConnectorSpec sink, KafkaStatus kafka) {
        String group = sink.text("consumer.override.group.id");
        return kafka.sinkProblems(
                group.isEmpty() ? "connect-" + sink.name() : group, TopicSubscription.of(sink)::includes);
    }

    private static @Nullable Long deadLetters(ConnectorSpec sink, KafkaStatus kafka) {
        String topic = sink.text("errors.deadletterqueue.topic.name");
        return topic.isEmpty() ? null : kafka.count(topic::equals, Map.of());
    }

    private static <T> @Nullable T attempt(Supplier<@Nullable T> lookup, List<String> notes) {
        try {
            return lookup.get();
        } catch (RuntimeException e) {
            notes.add(CommandException.describe(e));
            return null;
        }
    }
}
