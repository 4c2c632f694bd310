package dev.millrace.cli;

import static dev.millrace.testbed.TestbedException.attempt;

import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Wait;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/** A database of one test's own on the shared servers, with the table {@code item} and the example connectors. */
public final class Shop implements AutoCloseable {
    public static final Wait PATIENTLY = Wait.upTo(Duration.ofMinutes(2));

    public final Stack stack = SharedStack.get();
    public final Map<String, String> source;
    public final Map<String, String> sink;
    private final String name;

    public Shop(String name, int items) {
        this.name = name;
        stack.database().run("CREATE DATABASE " + name);
        sql("""
                SET @@cte_max_recursion_depth = 1000000;
                CREATE TABLE item (id INT PRIMARY KEY, title VARCHAR(40), stock INT);
                INSERT INTO item WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
                    SELECT i, CONCAT('running shoe ', i), 0 FROM n;
                """.formatted(items));
        source = Project.exampleSource(stack.database(), name, name + "\\..*");
        sink = Project.exampleSink(stack.search(), name + "\\..*");
    }

    public String sourceName() {
        return name + "-source";
    }

    public String sinkName() {
        return name + "-sink";
    }

    public String index() {
        return name + "." + name + ".item";
    }

    public String url() {
        return stack.worker().url();
    }

    public void sql(String script) {
        stack.database().run("USE " + name + "; " + script);
    }

    /** Writes both connectors' files as they stand now. */
    public Path save(Path folder) {
        Map.of(sourceName(), source, sinkName(), sink)
                .forEach((connector, settings) -> attempt(
                        "save " + connector,
                        () -> Files.writeString(
                                Files.createDirectories(folder).resolve(connector + ".json"),
                                Json.write(Map.of("name", connector, "config", settings)))));
        return folder;
    }

    public void start() {
        stack.worker().connector(sourceName()).start(source);
        stack.worker().connector(sinkName()).start(sink);
    }

    /** Runs a command on this pipeline, with no address but Connect's. */
    public Cli run(String... arguments) {
        return Cli.run(Stream.concat(Stream.of(arguments), Stream.of("--connect", url(), sinkName()))
                .toArray());
    }

    public void awaitMirror() {
        awaitMirror(index());
    }

    public void awaitMirror(String index) {
        PATIENTLY.untilNoProblem(() -> Documents.inTable(stack.database(), name, "item")
                .differenceFrom(Documents.inIndex(stack.search(), index)));
    }

    @Override
    public void close() {
        stack.worker().connector(sourceName()).delete();
        stack.worker().connector(sinkName()).delete();
    }
}
