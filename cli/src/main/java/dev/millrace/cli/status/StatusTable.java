package dev.millrace.cli.status;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Prints the connectors' status as a table. */
final class StatusTable {
    private static final List<String> HEADINGS =
            List.of("CONNECTOR", "STATE", "TASKS", "LAG", "LOAD", "DEAD LETTERS", "LAST ERROR");
    private static final String NONE = "-";
    private static final int ERROR_WIDTH = 40;

    private StatusTable() {}

    static void print(List<ConnectorStatus> rows, PrintWriter out) {
        List<List<String>> lines = new ArrayList<>(List.of(HEADINGS));
        rows.forEach(row -> lines.add(cells(row)));
        String format = IntStream.range(0, HEADINGS.size())
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElseThrow())
                .mapToObj(width -> "%-" + width + "s")
                .collect(Collectors.joining("  "));
        lines.forEach(line -> out.println(format.formatted(line.toArray()).stripTrailing()));
        for (ConnectorStatus row : rows) {
            if (row.error() != null && row.error().length() > ERROR_WIDTH) {
                out.println(row.connector() + " failed: " + row.error());
            }
            row.troubledTables().forEach(trouble -> out.println(row.connector() + ": " + trouble));
            row.notes().forEach(note -> out.println(row.connector() + ": " + note));
        }
    }

    private static List<String> cells(ConnectorStatus row) {
        String error = Objects.requireNonNullElse(row.error(), NONE);
        return List.of(
                row.connector(),
                row.state(),
                row.tasksRunning() + "/" + row.tasks(),
                lag(row.lag()),
                load(row.load()),
                row.deadLetters() == null ? NONE : number(row.deadLetters()),
                error.length() > ERROR_WIDTH ? error.substring(0, ERROR_WIDTH - 3) + "..." : error);
    }

    private static String lag(ConnectorStatus.@Nullable Lag lag) {
        return lag == null
                ? NONE
                : number(lag.amount()) + " " + lag.unit().name().toLowerCase(Locale.ROOT);
    }

    private static String load(ConnectorStatus.@Nullable Load load) {
        if (load == null) {
            return NONE;
        } else if (load.tablesPending() == 0) {
            return "done";
        }
        String tables = (load.tables() - load.tablesPending()) + "/" + load.tables() + " tables";
        return load.rowsExpected() == 0
                ? tables
                : tables + ", " + number(load.rowsDone()) + " of ~" + number(load.rowsExpected()) + " rows";
    }

    private static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }
}
