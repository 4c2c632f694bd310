package dev.millrace.cli.status;

import dev.millrace.cli.console.TextLayout;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The connectors' status, and one verdict on them all. */
record StatusReport(Health health, List<ConnectorStatus> connectors) {
    private static final List<String> HEADINGS =
            List.of("CONNECTOR", "STATE", "TASKS", "LAG", "BACKLOG", "LOAD", "DEAD LETTERS");
    private static final String NONE = "-";

    enum Health {
        WRONG("Not healthy."),
        LOADING("Search is incomplete until the loads end, which millrace wait waits for."),
        REREADING("Search may be wrong until the re-reads end, which millrace wait waits for."),
        BLIND("Search may be wrong, since what a sink reports in Kafka could not be read."),
        UNKNOWN("No problem was found, but not everything could be checked."),
        HEALTHY("Healthy."),
        EMPTY("There are no connectors.");

        private final String verdict;

        Health(String verdict) {
            this.verdict = verdict;
        }
    }

    static StatusReport of(List<ConnectorStatus> rows) {
        if (rows.stream().anyMatch(row -> !row.problems.isEmpty())) {
            return new StatusReport(Health.WRONG, rows);
        } else if (hasWork(rows, Progress.LOAD)) {
            return new StatusReport(Health.LOADING, rows);
        } else if (hasWork(rows, Progress.REREAD)) {
            return new StatusReport(Health.REREADING, rows);
        } else if (rows.stream().anyMatch(row -> row.isBlind)) {
            return new StatusReport(Health.BLIND, rows);
        } else if (rows.stream().anyMatch(row -> !row.unchecked.isEmpty())) {
            return new StatusReport(Health.UNKNOWN, rows);
        }
        return new StatusReport(rows.isEmpty() ? Health.EMPTY : Health.HEALTHY, rows);
    }

    void print(TextLayout text) {
        text.table("", HEADINGS, connectors.stream().map(StatusReport::cells).toList());
        for (ConnectorStatus row : connectors) {
            if (!row.progress.isEmpty()
                    || Stream.of(row.problems, row.unchecked, row.notes).anyMatch(some -> !some.isEmpty())) {
                text.line("");
                text.line(row.connector);
            }
            row.progress.forEach(work -> text.paragraph("  ", work.describe()));
            row.problems.forEach(problem -> text.paragraph("  Problem: ", problem));
            row.unchecked.forEach(gap -> text.paragraph("  Not checked: ", gap));
            row.notes.forEach(note -> text.paragraph("  Note: ", note));
        }
        text.line("");
        text.paragraph(health.verdict);
    }

    private static boolean hasWork(List<ConnectorStatus> rows, String kind) {
        return rows.stream()
                .flatMap(row -> row.progress.stream())
                .anyMatch(work -> work.kind().equals(kind));
    }

    private static List<String> cells(ConnectorStatus row) {
        ConnectorStatus.Lag lag = row.lag;
        return List.of(
                row.connector,
                row.state,
                row.tasksRunning + "/" + row.tasks,
                lag == null ? NONE : TextLayout.time(lag.seconds()),
                lag == null
                        ? NONE
                        : TextLayout.count(lag.amount(), lag.unit() == ConnectorStatus.Unit.BYTES ? "byte" : "record"),
                load(row.load),
                row.deadLetters == null ? NONE : TextLayout.number(row.deadLetters));
    }

    private static String load(ConnectorStatus.@Nullable Load load) {
        if (load == null) {
            return NONE;
        }
        return load.tablesPending() == 0
                ? "done"
                : (load.tables() - load.tablesPending()) + "/" + load.tables() + " tables";
    }
}
