package dev.millrace.acceptance;

import static dev.millrace.testbed.TestbedException.attempt;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Stack;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Plays each file in {@code cases/} as one test. */
class CasesIT {
    @TestFactory
    List<DynamicContainer> cases() throws IOException {
        List<SqlCase> cases = chosenCases();
        List<DynamicContainer> groups = new ArrayList<>();
        for (Database.Kind kind : SharedStack.kinds()) {
            groups.addAll(groups(kind, cases));
            // The sink and the transforms do not care which server a record came from.
            cases = cases.stream()
                    .filter(one -> !one.name().matches("(sink|shape)-.*"))
                    .toList();
        }
        assertThat(groups)
                .as("the cases that match millrace.cases and suit the database")
                .isNotEmpty();
        return groups;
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

    private static List<DynamicContainer> groups(Database.Kind kind, List<SqlCase> cases) {
        List<DynamicContainer> groups = new ArrayList<>();
        for (boolean alone : List.of(false, true)) {
            List<SqlCase> members = cases.stream()
                    .filter(one -> one.runsOn(kind) && one.runsAlone() == alone)
                    .toList();
            if (!members.isEmpty()) {
                groups.add(dynamicContainer(group -> group.displayName(kind + (alone ? ", alone" : ", side by side"))
                        .executionMode(ExecutionMode.SAME_THREAD)
                        .childExecutionMode(alone ? ExecutionMode.SAME_THREAD : ExecutionMode.CONCURRENT)
                        .children(members.stream().map(one -> dynamicTest(one.name(), () -> play(one, kind))))));
            }
        }
        return groups;
    }

    private static void play(SqlCase sqlCase, Database.Kind kind) {
        Stack stack = SharedStack.get(kind);
        Instant start = Instant.now();
        try (Pipeline pipeline = new Pipeline(stack, sqlCase.name())) {
            new CasePlayer(pipeline).play(sqlCase);
        }
        System.out.printf(
                "ok %s on %s, %d s%n",
                sqlCase.name(), kind, Duration.between(start, Instant.now()).toSeconds());
    }
}
