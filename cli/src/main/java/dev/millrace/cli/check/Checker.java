package dev.millrace.cli.check;

import dev.millrace.cli.console.Failure;
import dev.millrace.cli.pipeline.Connect;
import dev.millrace.cli.pipeline.Definition;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.Role;
import dev.millrace.cli.survey.Placements;
import dev.millrace.cli.verify.expect.RejectedException;
import dev.millrace.cli.verify.expect.Source;
import dev.millrace.cli.verify.expect.Subject;
import dev.millrace.cli.verify.expect.WorkerSetup;
import dev.millrace.sink.route.Placement;
import dev.millrace.source.emit.Feed;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.KafkaException;

/** Checks each connector, and then each sink with the tables that would reach it. It changes nothing anywhere. */
final class Checker {
    private final List<Definition> connectors;
    private final WorkerSetup setup;
    private final Validator validator;
    private final Set<Finding> findings = new LinkedHashSet<>();

    Checker(List<Definition> connectors, List<Path> pluginPath, Optional<Connect> worker) {
        this.connectors = connectors;
        setup = new WorkerSetup(null, pluginPath);
        validator = new Validator(worker, pluginPath);
    }

    /** Errors first. */
    List<Finding> run() {
        List<Definition> valid = new ArrayList<>();
        for (Definition connector : connectors) {
            List<Finding> found = validator.check(connector);
            findings.addAll(found);
            attempt(connector, "", () -> findings.addAll(Advice.on(connector)));
            if (found.stream().noneMatch(finding -> finding.severity() == Finding.Severity.ERROR)) {
                valid.add(connector);
                findings.addAll(Advice.onServer(connector));
            }
        }
        checkPrefixes(valid);
        for (Definition sink : valid) {
            if (sink.role() == Role.SINK) {
                attempt(sink, "", () -> follow(Pipeline.among(valid, sink.name(), Optional.empty()), valid));
            }
        }
        return findings.stream().sorted(Comparator.comparing(Finding::severity)).toList();
    }

    private void checkPrefixes(List<Definition> valid) {
        Map<String, Definition> byPrefix = new HashMap<>();
        for (Definition source : valid) {
            Definition other = source.role().isSource() ? byPrefix.put(source.text("topic.prefix"), source) : null;
            if (other != null) {
                findings.add(Finding.warning(
                        source,
                        "topic.prefix",
                        other + " has it too, so each could sweep the other's documents. Give each its own."));
            }
        }
    }

    private void follow(Pipeline pipeline, List<Definition> valid) {
        Definition sink = pipeline.sink();
        boolean fed = false;
        SinkHiddenFields hidden = new SinkHiddenFields(sink);
        try (Mappings mappings = new Mappings(sink)) {
            for (Definition source : pipeline.sources()) {
                if (source.role() == Role.SEARCH_SOURCE || follow(source, sink, mappings, hidden)) {
                    fed = true;
                    findings.addAll(Advice.between(source, sink));
                }
            }
        }
        boolean allSourcesSeen = valid.size() == connectors.size()
                && valid.stream().noneMatch(one -> one.role() == Role.OTHER)
                && valid.stream().anyMatch(one -> one.role().isSource());
        findings.addAll(hidden.findings(
                allSourcesSeen && pipeline.sources().stream().noneMatch(one -> one.role() == Role.SEARCH_SOURCE)));
        if (!fed && allSourcesSeen) {
            findings.add(Finding.warning(
                    sink,
                    sink.text("topics").isEmpty() ? "topics.regex" : "topics",
                    "It matches no topic of these sources. Their topics are <topic.prefix>.<db>.<table>."));
        }
    }

    /** Whether the sink reads any of the source's tables. */
    private boolean follow(Definition source, Definition sink, Mappings mappings, SinkHiddenFields hidden) {
        List<Feed> read = new ArrayList<>();
        Placements placements = new Placements(sink);
        try (Source reader = new Source(source, sink, setup)) {
            for (Subject table : placements.tables(reader)) {
                Set<Placement> places = new LinkedHashSet<>();
                boolean passes =
                        attempt(sink, table.rows().id() + ": ", () -> places.addAll(placements.sampled(table)));
                places.forEach(place -> findings.addAll(mappings.add(place)));
                if (!passes || !places.isEmpty()) {
                    read.add(table.rows().feed());
                }
            }
        }
        if (!read.isEmpty()) {
            hidden.add(source, read);
        }
        return !read.isEmpty();
    }

    private boolean attempt(Definition connector, String context, Runnable check) {
        try {
            check.run();
            return true;
        } catch (Failure | KafkaException | RejectedException e) {
            findings.add(Finding.error(connector, "", context + Failure.describe(e)));
            return false;
        }
    }
}
