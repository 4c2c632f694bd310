package dev.millrace.cli.check;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.preview.PipelineStepException;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.source.api.TableRows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.KafkaException;

/** Checks each connector, and then each sink with the tables that would reach it. It leaves nothing behind. */
public final class PipelineChecker {
    private final List<ConnectorSpec> connectors;
    private final WorkerSetup setup;
    private final ConnectorValidator validator;
    private final Set<Finding> findings = new LinkedHashSet<>();

    public PipelineChecker(List<ConnectorSpec> connectors, WorkerSetup setup, Optional<ConnectClient> worker) {
        this.connectors = connectors;
        this.setup = setup;
        validator = new ConnectorValidator(worker, setup);
    }

    /** Returns the findings, with the errors first. */
    public List<Finding> run() {
        List<ConnectorSpec> valid = new ArrayList<>();
        for (ConnectorSpec connector : connectors) {
            List<Finding> found = validator.check(connector);
            findings.addAll(found);
            attempt(connector, "", () -> findings.addAll(SettingsAdvice.on(connector, setup)));
            if (found.stream().noneMatch(finding -> finding.severity() == Finding.Severity.ERROR)) {
                valid.add(connector);
                findings.addAll(SettingsAdvice.onServer(connector));
            }
        }
        checkPrefixes(valid);
        for (ConnectorSpec sink : valid) {
            if (sink.kind() == ConnectorKind.SINK) {
                attempt(sink, "", () -> follow(Pipeline.among(valid, sink.name(), Optional.empty()), valid));
            }
        }
        return findings.stream().sorted(Comparator.comparing(Finding::severity)).toList();
    }

    private void checkPrefixes(List<ConnectorSpec> valid) {
        Map<String, ConnectorSpec> byPrefix = new HashMap<>();
        for (ConnectorSpec source : valid) {
            ConnectorSpec other = source.kind().isSource() ? byPrefix.put(source.text("topic.prefix"), source) : null;
            if (other != null) {
                String clash = other + " has it too, so each could sweep the other's documents. Give each its own.";
                findings.add(Finding.warning(source, "topic.prefix", clash));
            }
        }
    }

    private void follow(Pipeline pipeline, List<ConnectorSpec> valid) {
        ConnectorSpec sink = pipeline.sink();
        boolean fed = false;
        SinkHiddenFields hidden = new SinkHiddenFields(sink);
        SharedFieldChecker shared = new SharedFieldChecker(sink);
        try (MappingChecker mappings = new MappingChecker(sink)) {
            for (ConnectorSpec source : pipeline.sources()) {
                if (source.kind() == ConnectorKind.SEARCH_SOURCE || follow(source, sink, mappings, shared, hidden)) {
                    fed = true;
                    findings.addAll(SettingsAdvice.between(source, sink, setup));
                }
            }
        }
        boolean allSourcesSeen = valid.size() == connectors.size()
                && valid.stream().noneMatch(one -> one.kind() == ConnectorKind.OTHER)
                && valid.stream().anyMatch(one -> one.kind().isSource());
        findings.addAll(hidden.findings(allSourcesSeen
                && pipeline.sources().stream().noneMatch(one -> one.kind() == ConnectorKind.SEARCH_SOURCE)));
        if (!fed && allSourcesSeen) {
            String setting = sink.text("topics").isEmpty() ? "topics.regex" : "topics";
            String message = "It matches no topic of these sources. Their topics are <topic.prefix>.<db>.<table>.";
            findings.add(Finding.warning(sink, setting, message));
        }
    }

    /** Checks the source's tables against the sink, and returns whether the sink reads any of them. */
    private boolean follow(
            ConnectorSpec source,
            ConnectorSpec sink,
            MappingChecker mappings,
            SharedFieldChecker shared,
            SinkHiddenFields hidden) {
        List<TableRows> read = new ArrayList<>();
        PipelineSource.forEachTable(source, sink, setup, table -> {
            List<FirstRows> samples = new ArrayList<>();
            boolean passes = attempt(sink, table.rows().name() + ": ", () -> samples.add(FirstRows.of(table)));
            for (FirstRows sample : samples) {
                findings.addAll(mappings.add(sample));
                findings.addAll(shared.add(table, sample.placements()));
                // A polled statement may be a journal, which has several rows for one document on purpose.
                if (source.text("statement").isEmpty()) {
                    sample.byDestination().keySet().stream()
                            .flatMap(place -> sample.idClash(place).stream())
                            .forEach(clash -> findings.add(Finding.error(sink, "id", clash)));
                }
            }
            if (!passes || !samples.get(0).placements().isEmpty()) {
                read.add(table.rows());
            }
        });
        if (!read.isEmpty()) {
            hidden.add(source, read);
        }
        return !read.isEmpty();
    }

    private boolean attempt(ConnectorSpec connector, String context, Runnable check) {
        try {
            check.run();
            return true;
        } catch (CommandException | KafkaException | PipelineStepException e) {
            findings.add(Finding.error(connector, "", context + CommandException.describe(e)));
            return false;
        }
    }
}
