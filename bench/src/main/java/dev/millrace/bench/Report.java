package dev.millrace.bench;

import dev.millrace.bench.Options.Stage;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;

/** Keeps each contender's fastest run of each stage, and sets them side by side. */
final class Report {
    private final Map<Stage, Map<Contender, Result>> best = new EnumMap<>(Stage.class);
    private final StringBuilder notes = new StringBuilder();

    /** Run 0 is the warm-up, and does not count. */
    void add(Stage stage, Contender contender, int run, Result result) {
        if (run > 0) {
            best.computeIfAbsent(stage, key -> new EnumMap<>(Contender.class))
                    .merge(contender, result, (a, b) -> a.rate() >= b.rate() ? a : b);
        }
    }

    /** A figure that is no rate. */
    void note(String what, String figure) {
        notes.append(notes.isEmpty() ? "\n" : "")
                .append("- ")
                .append(what)
                .append(": ")
                .append(figure)
                .append('\n');
    }

    /** A Markdown table, and the notes below it. */
    String table() {
        StringBuilder table = new StringBuilder(row("stage", "connector", "records/s", "worker CPU s/million"));
        table.append(row("---", "---", "---:", "---:"));
        best.forEach((stage, results) -> {
            String title = title(stage);
            results.forEach((contender, result) -> table.append(row(
                    title,
                    contender.toString(),
                    format("%,.0f", result.rate()),
                    format("%.1f", result.cpuPerMillion()))));
            Result ours = results.get(Contender.MILLRACE);
            Result yardstick = stage == Stage.JOIN
                    ? best.getOrDefault(Stage.LOAD, Map.of()).get(Contender.MILLRACE)
                    : results.get(Contender.DEBEZIUM);
            if (ours != null && yardstick != null) {
                table.append(row(
                        title,
                        stage == Stage.JOIN ? "to plain load" : "ratio",
                        format("%.2fx", ours.rate() / yardstick.rate()),
                        format("%.2fx", ours.cpuPerMillion() / yardstick.cpuPerMillion())));
            }
        });
        return table + notes.toString();
    }

    private static String title(Stage stage) {
        return switch (stage) {
            case LOAD, STREAM -> stage + " into Kafka";
            case JOIN -> "joined load, in table rows";
            case INDEX -> "load into the index, " + Indexing.WORKER_HEAP + " heap";
            case UPDATE -> "UPDATE and a kill, " + Indexing.WORKER_HEAP + " heap";
            case FRESH, POLL, SEARCH -> throw new IllegalArgumentException("This stage gives notes, not rates");
        };
    }

    private static String row(String stage, String connector, String rate, String cpu) {
        return "| %-30s | %-14s | %9s | %20s |%n".formatted(stage, connector, rate, cpu);
    }

    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
