package dev.millrace.cli.verify;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.Cli;
import dev.millrace.cli.SharedStack;
import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A database with a source and a sink of its own. In all texts, {@code $N} is its name. */
final class Line implements AutoCloseable {
    final Stack stack = SharedStack.get();
    final String name;
    final Connector source;
    final Connector sink;
    private final Map<String, String> sourceSettings;
    private final Map<String, String> sinkSettings;

    Line(String name, String tables) {
        this(name, tables, false);
    }

    Line(String name, String tables, boolean polls) {
        this.name = name;
        source = stack.worker().connector(name + "-source");
        sink = stack.worker().connector(name + "-sink");
        sourceSettings = polls
                ? Project.examplePollingSource(stack.database(), name, name + "\\..*")
                : Project.exampleSource(stack.database(), name, name + "\\..*");
        sinkSettings = Project.exampleSink(stack.search(), name + "\\..*");
        source("topic.creation.default.partitions=2");
        sink("index=$N-${table}", "consumer.override.metadata.max.age.ms=500");
        stack.database().run("CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
        sql(tables);
    }

    Line source(String... settings) {
        return put(sourceSettings, settings);
    }

    Line sink(String... settings) {
        return put(sinkSettings, settings);
    }

    /** Returns once the indices have this many documents, and verify finds nothing. */
    Line start(long documents) {
        sink.start(sinkSettings);
        source.start(sourceSettings);
        Wait wait = Wait.upTo(Duration.ofMinutes(3)).watching(source, sink);
        wait.until("the load", () -> count("$N-*") >= documents);
        wait.untilNoProblem(() ->
                Optional.of(run("verify")).filter(run -> run.status() != 0).map(Cli::toString));
        return this;
    }

    void sql(String script) {
        stack.database().run("USE " + name + "; SET sql_mode = '';\n" + script);
    }

    void unlogged(String script) {
        sql("SET sql_log_bin = 0;\n" + script);
    }

    /** Single quotes in the body stand for double ones. */
    JsonNode http(String method, String path, String body) {
        JsonNode reply = stack.search().request(method, named(path), named(body).replace('\'', '"'));
        if (reply.has("error")) {
            throw new AssertionError(reply.toString());
        }
        return reply;
    }

    long count(String indices) {
        stack.search().request("POST", named("/" + indices + "/_refresh"));
        return stack.search()
                .request("GET", named("/" + indices + "/_count"))
                .path("count")
                .asLong();
    }

    Cli run(String... words) {
        List<String> all = new ArrayList<>(List.of(words));
        all.addAll(List.of("--connect", stack.worker().url(), sink.name()));
        return Cli.run(all.toArray());
    }

    /** Each as its kind, its index less the name, its id and its fields. */
    List<String> differences(JsonNode report) {
        return report.path("differences")
                .valueStream()
                .map(one -> (one.path("kind").asText() + " "
                                + one.path("index").asText().replace(name + "-", "") + "/"
                                + one.path("id").asText() + " "
                                + one.path("fields")
                                        .valueStream()
                                        .map(JsonNode::asText)
                                        .collect(Collectors.joining(",")))
                        .strip())
                .toList();
    }

    /** What verify finds, which must be something. */
    List<String> findings(String... options) {
        List<String> words = new ArrayList<>(List.of("verify", "--json"));
        words.addAll(List.of(options));
        return differences(run(words.toArray(String[]::new)).expect(1).json());
    }

    @Override
    public void close() {
        source.delete();
        sink.delete();
    }

    private Line put(Map<String, String> into, String... settings) {
        for (String setting : settings) {
            String[] parts = named(setting).split("=", 2);
            into.put(parts[0], parts[1]);
        }
        return this;
    }

    private String named(String text) {
        return text.replace("$N", name);
    }
}
