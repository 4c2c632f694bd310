package dev.millrace.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What to measure. */
record Options(
        int rows,
        int runs,
        Duration warmUp,
        Set<Stage> stages,
        List<Shape> shapes,
        Set<Contender> contenders,
        @Nullable Path confluent,
        Path chart,
        boolean profile) {
    private static final String USAGE = """
            Usage: ./millrace bench [OPTIONS]

              --stages LIST      stages, with commas between; "headlines" is load to latency, "all" is all
            %s  --shapes LIST      other inputs, each loaded and streamed beside Debezium; "all" is all
            %s  --contenders LIST  millrace, peers or all (all)
              --confluent DIR    the plugin folder of Confluent's sink, for its rows; all then use Elasticsearch 7
              --rows N           rows to load and changes to stream, a multiple of 100 (1000000)
              --runs N           measured runs after the warm-up; the best counts (2)
              --warm-up SECONDS  about how long each contender warms up, and thrice that at first; 0 for not at all (10)
              --chart FILE       where to draw the ratios (target/bench/speed.svg)
              --profile          record each run's worker with Flight Recorder, into target/bench

            Without --stages and --shapes, the headlines run. "The pair" is Debezium with Confluent's sink.
            """;

    private static final Set<String> WITH_VALUE =
            Set.of("--stages", "--shapes", "--contenders", "--confluent", "--rows", "--runs", "--warm-up", "--chart");

    static String usage() {
        return USAGE.formatted(list(List.of(Stage.values()), Stage::help), list(Shape.ALL, Shape::title));
    }

    static Options parse(List<String> arguments) {
        Map<String, String> given = byOption(arguments);
        int rows = number(given, "--rows", 1, 1_000_000);
        if (rows % Dataset.CHANGES_PER_TRANSACTION != 0) {
            throw new IllegalArgumentException("--rows needs a multiple of " + Dataset.CHANGES_PER_TRANSACTION);
        }
        if (!given.containsKey("--shapes")) {
            given.putIfAbsent("--stages", "headlines");
        }
        given.putIfAbsent("--contenders", "all");
        return new Options(
                rows,
                number(given, "--runs", 1, 2),
                Duration.ofSeconds(number(given, "--warm-up", 0, 10)),
                Set.copyOf(chosen(given, "stage", List.of(Stage.values()), Map.of("headlines", Stage.HEADLINES))),
                chosen(given, "shape", Shape.ALL, Map.of()),
                Set.copyOf(chosen(given, "contender", List.of(Contender.values()), Map.of())),
                folder(given.get("--confluent")),
                Path.of(given.getOrDefault("--chart", "target/bench/speed.svg")),
                given.containsKey("--profile"));
    }

    private static Map<String, String> byOption(List<String> arguments) {
        Map<String, String> given = new HashMap<>();
        Iterator<String> words = arguments.stream()
                .flatMap(word -> word.startsWith("--") ? Stream.of(word.split("=", 2)) : Stream.of(word))
                .iterator();
        while (words.hasNext()) {
            String option = words.next();
            if (!WITH_VALUE.contains(option) && !option.equals("--profile")) {
                throw new IllegalArgumentException(option + " is no option");
            }
            given.put(
                    option,
                    WITH_VALUE.contains(option) && words.hasNext()
                            ? words.next().strip()
                            : "");
        }
        return given;
    }

    private static int number(Map<String, String> given, String option, int least, int otherwise) {
        String value = given.getOrDefault(option, String.valueOf(otherwise));
        if (!value.matches("\\d{1,9}") || Integer.parseInt(value) < least) {
            throw new IllegalArgumentException(
                    "%s needs a number from %d to 999999999, not '%s'".formatted(option, least, value));
        }
        return Integer.parseInt(value);
    }

    private static <T> List<T> chosen(
            Map<String, String> given, String kind, List<T> all, Map<String, List<T>> groups) {
        Map<String, List<T>> byName = new HashMap<>(groups);
        byName.put("all", all);
        all.forEach(one -> byName.put(one.toString(), List.of(one)));
        return Stream.ofNullable(given.get("--" + kind + "s"))
                .flatMap(names -> Stream.of(names.split(",", -1)))
                .flatMap(name -> Optional.ofNullable(byName.get(name.strip().toLowerCase(Locale.ROOT)))
                        .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is no " + kind))
                        .stream())
                .distinct()
                .toList();
    }

    private static @Nullable Path folder(@Nullable String name) {
        if (name != null && (name.isEmpty() || !Files.isDirectory(Path.of(name)))) {
            throw new IllegalArgumentException("--confluent needs a folder, not '" + name + "'");
        }
        return name == null ? null : Path.of(name).toAbsolutePath();
    }

    private static <T> String list(List<T> choices, Function<T, String> help) {
        return choices.stream()
                .map(choice -> "      %-14s %s%n".formatted(choice, help.apply(choice)))
                .collect(Collectors.joining());
    }
}
