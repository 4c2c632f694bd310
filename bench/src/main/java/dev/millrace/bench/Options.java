package dev.millrace.bench;

import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** What to measure. */
record Options(int rows, int runs, Set<Stage> stages, boolean profile) {
    static final String USAGE = """
            Usage: ./millrace bench [OPTIONS]

              --rows N       rows to load and changes to stream, a multiple of 100 (1000000)
              --runs N       measured runs after one warm-up; the best counts (2)
              --stages LIST  some of these, with commas between (all)
                  load       the table into Kafka, beside Debezium
                  stream     changes into Kafka, beside Debezium
                  join       joined documents into Kafka, beside the plain load
                  index      the table into the index, on a 256 MB worker heap
                  fresh      how soon joined documents follow their rows into the index, on that heap
                  update     one UPDATE of rows of 1 KB into the index, on that heap, with a worker kill midway
                  poll       the polling source into Kafka beside the binlog source, on that heap, and its idle polls
                  search     the Elasticsearch source into Kafka beside a bare scroll, on that heap
              --profile      record each run's worker with Flight Recorder, into target/bench
            """;

    enum Stage {
        LOAD,
        STREAM,
        JOIN,
        INDEX,
        FRESH,
        UPDATE,
        POLL,
        SEARCH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Options parse(List<String> arguments) {
        int rows = 1_000_000;
        int runs = 2;
        boolean profile = false;
        Set<Stage> stages = EnumSet.allOf(Stage.class);
        Iterator<String> words = arguments.stream()
                .flatMap(word -> Stream.of(word.split("=", 2)))
                .iterator();
        while (words.hasNext()) {
            String option = words.next();
            if (option.equals("--profile")) {
                profile = true;
                continue;
            }
            String value = words.hasNext() ? words.next().strip() : "";
            switch (option) {
                case "--rows" -> rows = positive(option, value);
                case "--runs" -> runs = positive(option, value);
                case "--stages" ->
                    stages = EnumSet.copyOf(
                            Stream.of(value.split(",", -1)).map(Options::stage).toList());
                default -> throw new IllegalArgumentException(option + " is no option");
            }
        }
        if (rows % Workload.CHANGES_PER_TRANSACTION != 0) {
            throw new IllegalArgumentException("--rows needs a multiple of " + Workload.CHANGES_PER_TRANSACTION);
        }
        return new Options(rows, runs, stages, profile);
    }

    private static int positive(String option, String value) {
        if (!value.matches("[1-9]\\d{0,8}")) {
            throw new IllegalArgumentException(option + " needs a number from 1 to 999999999, not '" + value + "'");
        }
        return Integer.parseInt(value);
    }

    private static Stage stage(String name) {
        return Stream.of(Stage.values())
                .filter(stage -> stage.name().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("'" + name + "' is no stage"));
    }
}
