package dev.millrace.cli.verify;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.millrace.cli.console.ExitStatus;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a verification found. It names keys, ids and fields, and no other value of a row. */
public record VerifyReport(VerifySummary summary, Spool<Difference> differences) implements AutoCloseable {
    /** A difference as scripts get it. */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Entry(
            DifferenceKind kind,
            String table,
            @JsonRawValue @Nullable String key,
            String index,
            String id,
            @Nullable String routing,
            List<String> fields,
            String reason) {
        static Entry of(Difference difference) {
            boolean rejected = difference.kind() == DifferenceKind.REJECTED;
            return new Entry(
                    difference.kind(),
                    difference.table(),
                    difference.kind().hasRow() ? difference.key() : null,
                    difference.address().index(),
                    difference.address().id(),
                    difference.address().routing(),
                    rejected ? List.of() : difference.details(),
                    rejected ? String.join(" ", difference.details()) : "");
        }

        /** Control codes are replaced, since ids and names come from the index and are printed on a terminal. */
        @Override
        public String toString() {
            String place = index.isEmpty() ? table + " " + key : index + "/" + id;
            return ("%-8s %s".formatted(kind, place)
                            + (routing == null ? "" : " (routing " + routing + ")")
                            + (fields.isEmpty() ? "" : ": " + String.join(", ", fields))
                            + (reason.isEmpty() ? "" : ": " + reason))
                    .replaceAll("\\p{Cc}", "?");
        }
    }

    public int status() {
        if (!summary.refusals().isEmpty()) {
            return ExitStatus.ERROR;
        }
        return differences.size() > 0 ? ExitStatus.FINDING : ExitStatus.GOOD;
    }

    Stream<Difference> stream() {
        return differences.stream(tag -> true);
    }

    /** The report as Jackson writes it, with at most {@code limit} differences. */
    public Map<String, Object> json(long limit) {
        Iterable<Entry> entries = () -> entries(limit).iterator();
        return Map.of("summary", summary, "differences", entries);
    }

    public void print(PrintWriter out, long limit) {
        entries(limit).forEach(out::println);
        if (differences.size() > limit) {
            out.printf(Locale.ROOT, "... and %,d more; --limit lists them.%n", differences.size() - limit);
        }
        summary.refusals().forEach((name, reason) -> out.println("Not verified: " + name + ". " + reason));
        summary.notes().forEach(note -> out.println("Note: " + note));
        summary.idle().forEach(state -> out.println("Warning: " + state));
        if (summary.doubt() != null) {
            out.println("The pipeline has not caught up, so these may be changes on their way. " + summary.doubt());
        }
        String counts = Stream.of(DifferenceKind.values())
                .filter(kind -> summary.count(kind) > 0)
                .map(kind -> String.format(Locale.ROOT, "%,d %s", summary.count(kind), kind))
                .collect(joining(", "));
        int tables = summary.tables().size();
        out.printf(
                Locale.ROOT,
                "%,d rows in %,d %s: %s.%n",
                summary.rows(),
                tables,
                tables == 1 ? "table" : "tables",
                counts.isEmpty() ? "no differences" : counts);
    }

    @Override
    public void close() {
        differences.close();
    }

    private Stream<Entry> entries(long limit) {
        return stream().limit(limit).map(Entry::of);
    }
}
