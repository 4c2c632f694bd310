package dev.millrace.acceptance;

import static dev.millrace.testbed.TestbedException.attempt;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Server;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Topics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives each directive of a case its meaning on a pipeline. */
final class CasePlayer {
    private final Pipeline pipeline;
    private final Stack stack;
    private final Map<String, JsonNode> documents = new HashMap<>();
    private Map<String, Long> marked = Map.of();

    /** The output of the last command. */
    private String printed = "";

    CasePlayer(Pipeline pipeline) {
        this.pipeline = pipeline;
        this.stack = pipeline.stack();
    }

    void play(SqlCase sqlCase) {
        for (SqlCase.Step step : sqlCase.steps()) {
            try {
                play(
                        step.directive(),
                        step.argument()
                                .replace("$CASE", pipeline.name())
                                .replace("$KAFKA", stack.broker().address()));
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(
                        "%s.sql:%d on %s: %s"
                                .formatted(
                                        sqlCase.name(),
                                        step.line(),
                                        stack.database().kind(),
                                        e.getMessage()),
                        e);
            }
        }
    }

    private void play(String directive, String argument) {
        switch (directive) {
            case "needs" -> {} // Read before the case starts.
            case "sql" -> pipeline.sql(argument);
            case "meanwhile" -> pipeline.meanwhile(argument);
            case "source", "sink" ->
                Json.parse(argument)
                        .forEachEntry((key, value) -> side(directive).set(key, value.asText()));
            case "start" -> start(argument);
            case "stop" -> pipeline.stop();
            case "mirror" -> List.of(argument.split("\\s+")).forEach(pipeline::mirror);
            case "doc" -> setDocument(Json.parse(argument));
            case "expect" -> pipeline.expect(argument, new Documents(documents));
            case "indexed" -> indexed(words(argument, 2));
            case "finds" -> finds(words(argument, 3));
            case "records" -> records(argument.split("\\s+", 3));
            case "fails" -> fails(words(argument, 2));
            case "reports" -> pipeline.expectSinkProblem(argument.split("\\s+\\.\\.\\.\\s+"));
            case "hold-commit" -> Binlog.holdCommit(pipeline, argument);
            case "purge-binlog" -> stack.database().purgeBinlog();
            case "kill" -> kill(argument.split("\\s+", 2));
            case "recreate-topic" -> recreate(pipeline.topic(argument));
            case "mark" -> marked = Costs.soFar(pipeline);
            case "at-most" -> atMost(words(argument, 2));
            case "http" -> http(argument.split("\\s+", 3));
            case "millrace" -> millrace(words(argument, 2));
            case "says" -> assertThat(printed).containsPattern(argument);
            default ->
                throw new IllegalArgumentException("@" + directive + " is no directive; docs/testing.md lists them");
        }
    }

    private void start(String table) {
        if (table.isEmpty()) {
            pipeline.start();
        } else {
            pipeline.startUntilLoading(table);
        }
    }

    private void setDocument(JsonNode idAndDocument) {
        String id = idAndDocument.required(0).asText();
        JsonNode document = idAndDocument.required(1);
        if (document.isNull()) {
            assertThat(documents.remove(id)).as("the expected document " + id).isNotNull();
        } else {
            documents.put(id, document);
        }
    }

    private void indexed(String[] words) {
        pipeline.awaitDocuments(words[0], Integer.parseInt(words[1]));
    }

    private void kill(String[] words) {
        Server server = server(words[0]);
        server.kill();
        if (words.length > 1) {
            pipeline.sql(words[1]);
        }
        server.restart();
    }

    private void finds(String[] words) {
        stack.search().request("POST", "/" + pipeline.index(words[0]) + "/_refresh");
        JsonNode reply = stack.search()
                .request("POST", "/" + pipeline.index(words[0]) + "/_count", "{\"query\":" + words[2] + "}");
        assertThat(reply.path("count").asText()).as("hits in %s", reply).isEqualTo(words[1]);
    }

    /** A needless pass would have begun before the later write comes through. */
    private void atMost(String[] words) {
        assertThat(marked).as("the counts at the last @mark").containsKey(words[1]);
        pipeline.awaitFence();
        assertThat(Costs.soFar(pipeline).get(words[1]) - marked.get(words[1]))
                .as("rows %s since the mark", words[1])
                .isLessThanOrEqualTo(Long.parseLong(words[0]));
    }

    private void records(String[] words) {
        pipeline.expectRecords(words[0], Integer.parseInt(words[1]), words.length > 2 ? words[2] : "{}");
    }

    private void fails(String[] words) {
        pipeline.expectFailure(side(words[0]), words[1].split("\\s+\\.\\.\\.\\s+"));
    }

    private void recreate(String topic) {
        try (Topics topics = new Topics(stack.broker())) {
            topics.delete(topic);
            topics.create(topic, 5);
        }
    }

    private void http(String[] words) {
        JsonNode reply = stack.search().request(words[0], words[1], words.length > 2 ? words[2] : "");
        assertThat(reply.has("error")).as("an error in %s", reply).isFalse();
    }

    /** {@code words} are the expected status and the command. */
    void millrace(String... words) {
        ProcessBuilder command =
                new ProcessBuilder(Project.root().resolve("millrace").toString());
        command.command().addAll(List.of(words[1].split("\\s+")));
        command.command()
                .addAll(List.of(
                        "--connect",
                        stack.worker().url(),
                        pipeline.sink().connector().name()));
        Process process = attempt("start millrace", command.redirectErrorStream(true)::start);
        printed = attempt(
                "read from millrace", () -> new String(process.getInputStream().readAllBytes(), UTF_8));
        int status = attempt("wait for millrace", process::waitFor);
        assertThat(status)
                .as("the status of millrace, which printed: %s", printed)
                .isEqualTo(Integer.parseInt(words[0]));
    }

    private Pipeline.Side side(String name) {
        return switch (name) {
            case "source" -> pipeline.source();
            case "sink" -> pipeline.sink();
            default -> throw new IllegalArgumentException("'" + name + "' is neither source nor sink");
        };
    }

    private Server server(String name) {
        return switch (name) {
            case "worker" -> stack.worker();
            case "database" -> stack.database();
            case "search" -> stack.search();
            default -> throw new IllegalArgumentException("'" + name + "' is not worker, database or search");
        };
    }

    /** The last word takes the rest of the line. */
    private static String[] words(String argument, int count) {
        String[] words = argument.split("\\s+", count);
        assertThat(words).as("the directive's arguments").hasSize(count);
        return words;
    }
}
