package dev.millrace.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Keeps each entry's fastest run, the ratios between entries, and the figures that are no rates. */
final class Report {
    /** Of rates, and of the workers' CPU for a record, which is not finite if the other has no worker. */
    record Ratio(String work, String who, String against, double rate, double cpu) {}

    private record Key(String work, String who) {
        Key(Race.Entry entry) {
            this(entry.work(), entry.who());
        }
    }

    private final Map<Key, Result> best = new LinkedHashMap<>();
    private final List<Ratio> ratios = new ArrayList<>();
    private final StringBuilder notes = new StringBuilder();

    static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }

    void add(Race.Entry entry, Result result) {
        best.merge(new Key(entry), result, (a, b) -> a.rate() >= b.rate() ? a : b);
    }

    Optional<Result> best(Race.Entry entry) {
        return Optional.ofNullable(best.get(new Key(entry)));
    }

    boolean knows(String who) {
        return best.keySet().stream().anyMatch(key -> key.who().equals(who));
    }

    /** Unless one of the two was left out. */
    void compare(Race.Entry ours, Race.Entry other) {
        best(ours)
                .ifPresent(a -> best(other)
                        .ifPresent(b -> ratios.add(new Ratio(
                                ours.work(),
                                ours.who(),
                                other.work().equals(ours.work()) ? other.who() : other.who() + "'s " + other.work(),
                                a.rate() / b.rate(),
                                a.cpuPerMillion().worker() / b.cpuPerMillion().worker()))));
    }

    List<Ratio> ratios() {
        return ratios;
    }

    void note(String what, String figure) {
        System.err.println(what + ": " + figure);
        notes.append("- ").append(what).append(": ").append(figure).append('\n');
    }

    /** In Markdown. */
    String text() {
        StringBuilder text = new StringBuilder();
        if (!best.isEmpty()) {
            String row = "| %-40s | %-26s | %9s | %6s | %6s | %6s | %6s |%n";
            text.append("Records a second, and each server's CPU seconds for a million:\n\n")
                    .append(row.formatted("Work", "Who", "Rate", "Worker", "MySQL", "Kafka", "Search"))
                    .append(row.formatted("---", "---", "---:", "---:", "---:", "---:", "---:"));
            best.forEach((key, result) -> {
                Cpu cpu = result.cpuPerMillion();
                text.append(row.formatted(
                        key.work(),
                        key.who(),
                        format("%,.0f", result.rate()),
                        format("%.1f", cpu.worker()),
                        format("%.1f", cpu.database()),
                        format("%.1f", cpu.broker()),
                        format("%.1f", cpu.search())));
            });
            text.append('\n');
        }
        if (!ratios.isEmpty()) {
            String row = "| %-40s | %-26s | %-26s | %6s | %10s |%n";
            text.append(row.formatted("Work", "Who", "Against", "Rate", "Worker CPU"))
                    .append(row.formatted("---", "---", "---", "---:", "---:"));
            ratios.forEach(ratio -> text.append(row.formatted(
                    ratio.work(), ratio.who(), ratio.against(), times(ratio.rate()), times(ratio.cpu()))));
            text.append('\n');
        }
        return text.append(notes).toString();
    }

    static String times(double ratio) {
        return Double.isFinite(ratio) ? format("%.2fx", ratio) : "";
    }
}
