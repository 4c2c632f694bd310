package dev.millrace.acceptance;

import static dev.millrace.testbed.TestbedException.attempt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Stack;
import dev.millrace.testbed.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Plays each file in {@code cases/} as one test, on a database server that no other case uses meanwhile. */
class CasesIT {
    private final Map<Database.Kind, Queue<Database>> idle = new ConcurrentHashMap<>();

    @TestFactory
    List<DynamicTest> cases() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        List<Database.Kind> kinds = SharedStack.kinds();
        for (SqlCase one : chosenCases()) {
            // The sink and the transforms do not care which server a record came from.
            int servers = one.name().matches("(sink|shape)-.*") ? 1 : kinds.size();
            kinds.stream()
                    .filter(one::runsOn)
                    .limit(servers)
                    .map(kind -> dynamicTest(one.name() + " on " + kind, () -> playOnIdleDatabase(one, kind)))
                    .forEach(tests::add);
        }
        assertThat(tests)
                .as("the cases that match millrace.cases and suit the database")
                .isNotEmpty();
        return tests;
    }

    @AfterEach
    void closeDatabases() {
        idle.values().forEach(databases -> databases.forEach(Database::close));
    }

    private static List<SqlCase> chosenCases() throws IOException {
        Pattern filter =
                Pattern.compile(System.getProperty("millrace.cases", "").strip());
        try (Stream<Path> files = Files.list(Path.of("cases"))) {
            return files.map(file -> file.getFileName().toString())
                    .filter(file ->
                            file.endsWith(".sql") && filter.matcher(file).find())
                    .sorted()
                    .map(file -> SqlCase.parse(
                            file.replaceFirst("\\.sql$", ""),
                            attempt("read " + file, () -> Files.readString(Path.of("cases", file)))))
                    .toList();
        }
    }

    private void playOnIdleDatabase(SqlCase sqlCase, Database.Kind kind) {
        Queue<Database> databases = idle.computeIfAbsent(kind, first -> new ConcurrentLinkedQueue<>());
        Database database = Objects.requireNonNullElseGet(databases.poll(), () -> SharedStack.startDatabase(kind));
        try {
            playOnFitSearch(sqlCase, SharedStack.get().with(database));
        } catch (RuntimeException | AssertionError e) {
            // It may be left with a global setting or a prepared transaction.
            database.close();
            throw e;
        }
        databases.add(database);
    }

    private static void playOnFitSearch(SqlCase sqlCase, Stack stack) {
        try (Search own = sqlCase.kills("search") ? Search.start(stack.search().kind()) : null) {
            playOnFitWorker(sqlCase, own == null ? stack : stack.with(own));
        }
    }

    private static void playOnFitWorker(SqlCase sqlCase, Stack stack) {
        if (!sqlCase.kills("worker")) {
            play(sqlCase, stack);
            return;
        }
        try (Worker own = Worker.start(stack.broker())) {
            try {
                play(sqlCase, stack.with(own));
            } finally {
                SharedStack.saveLog(own, sqlCase.name() + "-" + stack.database().kind());
            }
        }
    }

    private static void play(SqlCase sqlCase, Stack stack) {
        Instant start = Instant.now();
        try (Pipeline pipeline = new Pipeline(stack, sqlCase.name())) {
            new CasePlayer(pipeline).play(sqlCase);
        }
        System.out.printf(
                "ok %s on %s, %d s%n",
                sqlCase.name(),
                stack.database().kind(),
                Duration.between(start, Instant.now()).toSeconds());
    }
}
