package dev.millrace.acceptance;

import static dev.millrace.testbed.TestbedException.attempt;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.testbed.Connector;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Topics;
import dev.millrace.testbed.Wait;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A database of its own, with the example source and sink between it and the indices. Topics have three partitions
 * and the sink two tasks. Driven from one thread.
 */
final class Pipeline implements AutoCloseable {
    /** A connector, with the settings for its next start. */
    record Side(Connector connector, Map<String, String> settings) {
        void set(String setting, Object value) {
            settings.put(setting, value.toString());
        }
    }

    static final Wait PATIENT = Wait.upTo(Duration.ofSeconds(Long.getLong("millrace.patience", 90)));
    private static final Duration STEADY = Duration.ofSeconds(1);

    private final String name;
    private final Side source;
    private final Side sink;
    private final List<FutureTask<?>> background = new ArrayList<>();
    private Stack stack;
    private Wait wait = PATIENT;
    private boolean running;
    private int fences;

    /**
     * The database, the topic prefix and the connectors are named after the title and the kind of server. A title that
     * begins with {@code poll-} gets the polling source.
     */
    Pipeline(Stack stack, String title) {
        this.stack = stack;
        this.name = (title + "_" + stack.database().kind()).replaceAll("\\W", "_");
        source = new Side(
                stack.worker().connector(name + "-source"),
                title.startsWith("poll-")
                        ? Project.examplePollingSource(stack.database(), name, name + "\\..*")
                        : Project.exampleSource(stack.database(), name, name + "\\..*"));
        source.settings().put("topic.creation.default.partitions", "3");
        sink = new Side(
                stack.worker().connector(name + "-sink"),
                Project.exampleSink(stack.search(), "%1$s\\.(%1$s\\.|doc_).*".formatted(name)));
        sink.settings().putAll(Map.of("tasks.max", "2", "consumer.override.metadata.max.age.ms", "500"));
        createDatabase();
    }

    void createDatabase() {
        stack.database().run("CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
        sql("CREATE TABLE fence (id INT PRIMARY KEY, updated_at TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP)");
    }

    Stack stack() {
        return stack;
    }

    String name() {
        return name;
    }

    Side source() {
        return source;
    }

    Side sink() {
        return sink;
    }

    /** How long each expectation may take to come true, once a later write has arrived. */
    void patience(Duration patience) {
        wait = Wait.upTo(patience);
    }

    /** Sends later SQL to another server, and takes its tables as the truth. The source's settings stay. */
    void moveTo(Database other) {
        stack = stack.with(other);
    }

    String topic(String table) {
        return name + "." + name + "." + table;
    }

    /** The table's index; {@code =NAME} names an index outright. */
    String index(String table) {
        return table.startsWith("=") ? table.substring(1) : topic(table).toLowerCase(Locale.ROOT);
    }

    /** Runs a script as root, in one session. */
    void sql(String script) {
        stack.database().run("USE " + name + ";\n" + script);
    }

    /** Runs a script in the background; the next expectation waits for its end. */
    void meanwhile(String script) {
        FutureTask<?> job = new FutureTask<>(() -> sql(script), true);
        background.add(job);
        new Thread(job, name + "-meanwhile").start();
    }

    /** Starts both connectors. The first start returns once a new write has come through. */
    void start() {
        launch();
        if (fences == 0) {
            if ("no_data".equals(source.settings().get("snapshot.mode"))) {
                // A write that comes before the source's first position would never arrive.
                wait.watching(source.connector())
                        .until(
                                "the source has a position",
                                () -> !source.connector()
                                        .offsets()
                                        .path("offsets")
                                        .isEmpty());
            }
            awaitFence();
        }
    }

    /** Starts both connectors, and returns as soon as the table's load shows in the index. */
    void startUntilLoading(String table) {
        launch();
        awaitDocuments(table, 1);
    }

    void awaitDocuments(String table, int atLeast) {
        wait.watching(source.connector(), sink.connector())
                .until(
                        table + " has " + atLeast + " documents",
                        () -> stack.search().count(index(table), Search.MATCH_ALL) >= atLeast);
    }

    void stop() {
        source.connector().stop();
        sink.connector().stop();
        running = false;
    }

    /** Waits until the index equals the table, whose key is {@code id}. */
    void mirror(String table) {
        finishBackground();
        expect(table, Documents.inTable(stack.database(), name, table));
    }

    /** Waits until the index holds exactly these documents. */
    void expect(String table, Documents want) {
        settle(table, () -> want.differenceFrom(Documents.inIndex(stack.search(), index(table))));
    }

    /** Waits until exactly this many records of the table's topic match a {@link RecordPattern}. */
    void expectRecords(String table, int count, String pattern) {
        try (Topics topics = new Topics(stack.broker())) {
            settle(table, () -> {
                int found = RecordPattern.parse(pattern).count(topics, topic(table));
                return found == count
                        ? Optional.empty()
                        : Optional.of("want %d records like %s, got %d".formatted(count, pattern, found));
            });
        }
    }

    /** Starts the connectors unless they run, waits until one side is refused or fails with these texts, and stops. */
    void expectFailure(Side side, String... texts) {
        Side other = side.equals(source) ? sink : source;
        Optional<String> refusal = Optional.empty();
        if (!running) {
            refusal = side.connector().offer(side.settings());
            if (refusal.isEmpty()) {
                other.connector().start(other.settings());
            }
        }
        String reason = refusal.orElseGet(() -> {
            wait.watching(other.connector())
                    .until(
                            side.connector().name() + " fails",
                            () -> side.connector().failure().isPresent());
            return side.connector().failure().orElseThrow();
        });
        assertThat(reason).as("the failure").contains(texts);
        stop();
    }

    /** Starts the connectors unless they run, and waits until the sink reports a problem with these texts and goes on with other tables. */
    void expectSinkProblem(String... texts) {
        if (!running) {
            launch();
        }
        try (Topics topics = new Topics(stack.broker())) {
            await(() -> {
                List<String> commits =
                        topics.commitMetadata("connect-" + sink.connector().name());
                return commits.stream().anyMatch(commit -> Stream.of(texts).allMatch(commit::contains))
                        ? Optional.empty()
                        : Optional.of("the sink's commits say only " + commits);
            });
            awaitFence();
        }
    }

    @Override
    public void close() {
        source.connector().delete();
        sink.connector().delete();
        finishBackground();
    }

    /** Starts both connectors without waiting for anything. */
    void launch() {
        source.connector().start(source.settings());
        sink.connector().start(sink.settings());
        running = true;
    }

    /** Being right once could be chance: it must be so after a later write has arrived, and stay so. */
    private void settle(String table, Supplier<Optional<String>> problem) {
        finishBackground();
        awaitFence();
        await(
                wait.steadyFor(STEADY).every(STEADY.dividedBy(2)),
                () -> problem.get().map(found -> table + ": " + found));
    }

    /** Waits until a new write to another table has come through. */
    void awaitFence() {
        fences++;
        sql("INSERT INTO fence (id) VALUES (" + fences + ")");
        // A case may put a prefix before the ids.
        await(
                PATIENT,
                () -> Documents.inIndex(stack.search(), index("fence")).byId().keySet().stream()
                                .anyMatch(id -> id.matches("(.*:)?" + fences))
                        ? Optional.empty()
                        : Optional.of("a later write did not arrive"));
    }

    /** Waits for a condition that needs no later write to come through. */
    void await(Supplier<Optional<String>> problem) {
        await(wait, problem);
    }

    private void await(Wait how, Supplier<Optional<String>> problem) {
        how.watching(source.connector(), sink.connector()).untilNoProblem(problem);
    }

    void finishBackground() {
        while (!background.isEmpty()) {
            attempt("finish the background SQL", background.remove(0)::get);
        }
    }
}
