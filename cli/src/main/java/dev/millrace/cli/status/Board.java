package dev.millrace.cli.status;

import dev.millrace.cli.console.Failure;
import dev.millrace.cli.pipeline.Connect;
import dev.millrace.cli.pipeline.Definition;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.Role;
import dev.millrace.cli.pipeline.State;
import dev.millrace.cli.pipeline.Subscription;
import dev.millrace.cli.survey.SinkOffsets;
import dev.millrace.cli.survey.SourceOffsets;
import dev.millrace.source.mysql.connection.Endpoint;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the status. Only Connect must answer: what another server does not tell is left open, with a note.
 *
 * @param name of the connector that is asked for, or empty for all
 */
record Board(Connect connect, Optional<Topics> topics, String name) {
    private interface Lookup<T> {
        @Nullable
        T get() throws SQLException;
    }

    List<Row> rows() {
        List<Definition> all = connect.connectors();
        List<Definition> sinks =
                all.stream().filter(one -> one.role() == Role.SINK).toList();
        return chosen(all).stream()
                .sorted(Comparator.comparing(one -> !one.role().isSource()))
                .map(one -> row(one, sinks))
                .toList();
    }

    private List<Definition> chosen(List<Definition> all) {
        if (name.isEmpty()) {
            return all;
        }
        List<Definition> chosen = new ArrayList<>(all.stream()
                .filter(one -> one.name().equals(name) || one.owner().equals(name))
                .toList());
        if (chosen.isEmpty()) {
            throw new Failure("Name one of the connectors at " + connect.url() + ": " + all);
        } else if (chosen.get(0).role() == Role.SINK) {
            chosen.addAll(Pipeline.among(all, name, Optional.of(connect)).sources());
        }
        return chosen;
    }

    private Row row(Definition connector, List<Definition> sinks) {
        List<String> notes = new ArrayList<>();
        Row.Lag lag = null;
        Row.Load load = null;
        Long deadLetters = null;
        List<String> troubles = List.of();
        if (connector.role().isSource()) {
            SourceOffsets offsets = attempt(() -> SourceOffsets.of(connect, connector), notes);
            if (offsets != null) {
                troubles = offsets.troubles();
                Definition impatient = connector.with(Map.of(Endpoint.CONNECT_TIMEOUT, "5000"));
                List<Definition> fed = attempt(() -> fedBy(connector, sinks), notes);
                SourceStatus source = new SourceStatus(impatient, offsets, fed == null ? List.of() : fed);
                lag = attempt(source::lag, notes);
                load = notes.isEmpty() ? attempt(source::load, notes) : null;
                load = load == null ? source.tables() : load;
            }
        } else if (connector.role() == Role.SINK && topics.isEmpty()) {
            notes.add("Give --bootstrap-server to see its lag, dead letters, paused tables and held sweeps.");
        } else if (connector.role() == Role.SINK) {
            lag = attempt(() -> lag(connector, topics.orElseThrow()), notes);
            deadLetters = lag == null ? null : attempt(() -> deadLetters(connector, topics.orElseThrow()), notes);
            troubles = lag == null
                    ? troubles
                    : Objects.requireNonNullElse(
                            attempt(() -> problems(connector, topics.orElseThrow()), notes), troubles);
        }
        State state = connect.state(connector.name());
        return new Row(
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

    private static List<Definition> fedBy(Definition source, List<Definition> sinks) {
        return sinks.stream()
                .filter(sink -> !Pipeline.among(List.of(source, sink), sink.name(), Optional.empty())
                        .sources()
                        .isEmpty())
                .toList();
    }

    private Row.Lag lag(Definition sink, Topics kafka) {
        return new Row.Lag(
                kafka.count(Subscription.of(sink)::includes, SinkOffsets.read(connect, sink.name())), Row.Unit.RECORDS);
    }

    private static List<String> problems(Definition sink, Topics kafka) {
        String group = sink.text("consumer.override.group.id");
        return kafka.sinkProblems(group.isEmpty() ? "connect-" + sink.name() : group, Subscription.of(sink)::includes);
    }

    private static @Nullable Long deadLetters(Definition sink, Topics kafka) {
        String topic = sink.text("errors.deadletterqueue.topic.name");
        return topic.isEmpty() ? null : kafka.count(topic::equals, Map.of());
    }

    private static <T> @Nullable T attempt(Lookup<T> lookup, List<String> notes) {
        try {
            return lookup.get();
        } catch (SQLException | RuntimeException e) {
            notes.add(Failure.describe(e));
            return null;
        }
    }
}
