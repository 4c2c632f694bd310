package dev.millrace.cli.status;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.reindex.UnfedIndices;
import dev.millrace.source.api.SourceReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Gathers each connector's status. Only Connect must answer.
 *
 * @param findsUnfed whether to look for indices that no table feeds, which searches all indices
 */
record StatusCollector(ConnectClient connect, StatusOptions options, ProgressClock clock, boolean findsUnfed) {
    /** {@code name} is that of one connector, or "" for all. Sources come first. */
    List<ConnectorStatus> collect(String name) {
        List<ConnectorSpec> all = connect.connectors().stream()
                .map(one -> one.kind().isSource() ? one.with(Map.of(SourceReader.CONNECT_TIMEOUT, "5000")) : one)
                .toList();
        List<ConnectorSpec> chosen = new ArrayList<>(name.isEmpty() ? all : named(all, name));
        chosen.sort(Comparator.comparing(one -> !one.kind().isSource()));
        Map<String, ConnectorStatus> rows = new LinkedHashMap<>();
        Set<ConnectorSpec> silent = new HashSet<>();
        for (ConnectorSpec connector : chosen) {
            ConnectorStatus status = new ConnectorStatus(connector.name(), connect.state(connector.name()));
            rows.put(connector.name(), status);
            if (connector.kind().isSource() && !new SourceCheck(connect, options).check(connector, status)) {
                silent.add(connector);
            } else if (connector.kind() == ConnectorKind.SINK) {
                pipelineOf(connector, all, status).ifPresent(pipeline -> checkSink(pipeline, all, rows, silent));
            }
        }
        if (name.isEmpty() && all.stream().noneMatch(one -> one.kind() == ConnectorKind.SINK)) {
            rows.values().forEach(row -> row.unchecked.add("Its documents, since this worker has no Millrace sink."));
        }
        return List.copyOf(rows.values());
    }

    private Optional<Pipeline> pipelineOf(ConnectorSpec sink, List<ConnectorSpec> all, ConnectorStatus status) {
        try {
            return Optional.of(Pipeline.among(all, sink.name(), Optional.of(connect)));
        } catch (CommandException e) {
            status.noteFailure("All but its state", e);
            status.isBlind = true;
            return Optional.empty();
        }
    }

    private void checkSink(
            Pipeline pipeline, List<ConnectorSpec> all, Map<String, ConnectorStatus> rows, Set<ConnectorSpec> silent) {
        ConnectorStatus status = requireNonNull(rows.get(pipeline.sink().name()));
        List<ConnectorStatus> sources = pipeline.sources().stream()
                .map(source -> rows.get(source.name()))
                .filter(Objects::nonNull)
                .toList();
        boolean sourcesAnswer = pipeline.sources().stream().noneMatch(silent::contains);
        if (new SinkCheck(pipeline, options, clock, sources, status).check(sourcesAnswer) && findsUnfed) {
            try {
                status.notes.addAll(UnfedIndices.of(pipeline, all, options.worker.setup()));
            } catch (RuntimeException e) {
                status.notes.add("Cannot look for indices that no table feeds. " + CommandException.describe(e));
            }
        }
    }

    private List<ConnectorSpec> named(List<ConnectorSpec> all, String name) {
        List<ConnectorSpec> chosen = new ArrayList<>(all);
        chosen.removeIf(one -> !one.name().equals(name));
        if (chosen.isEmpty()) {
            throw new CommandException("Name one of the connectors at " + connect.url() + ": " + all);
        } else if (chosen.get(0).kind() == ConnectorKind.SINK) {
            chosen.addAll(Pipeline.among(all, name, Optional.of(connect)).sources());
        }
        return chosen;
    }
}
