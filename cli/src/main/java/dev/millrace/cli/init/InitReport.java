package dev.millrace.cli.init;

import dev.millrace.cli.check.Finding;
import dev.millrace.source.api.SurveyedTable;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What {@code init} has chosen, written and found. */
record InitReport(
        String name,
        List<TableSize> tables,
        List<TableSize> documents,
        Map<String, String> leftOut,
        Map<String, List<String>> hiddenColumns,
        List<String> files,
        List<Finding> findings) {

    /** Both figures are the server's estimates. */
    record TableSize(String name, long rows, long bytes) {
        static List<TableSize> of(Collection<SurveyedTable> tables) {
            return tables.stream()
                    .map(table -> new TableSize(table.name(), table.rows(), table.bytes()))
                    .toList();
        }

        static List<String> lines(List<TableSize> tables) {
            int width =
                    tables.stream().mapToInt(table -> table.name.length()).max().orElse(1);
            return tables.stream()
                    .map(table -> String.format(
                            Locale.ROOT,
                            "  %-" + width + "s %,13d %s %8s",
                            table.name,
                            table.rows,
                            table.rows == 1 ? "row " : "rows",
                            table.size()))
                    .toList();
        }

        private String size() {
            int power = Math.min(4, (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
            return (bytes >> (10 * power)) + " "
                    + List.of("B", "KB", "MB", "GB", "TB").get(power);
        }
    }

    static InitReport of(String name, TableChoice choice, List<Path> files, List<Finding> findings) {
        return new InitReport(
                name,
                TableSize.of(choice.tables()),
                TableSize.of(choice.documents().keySet()),
                choice.leftOut(),
                choice.hiddenColumns(),
                files.stream().map(Path::toString).toList(),
                findings);
    }

    void print(PrintWriter out) {
        section(out, "Tables, each for the index " + name + ".TABLE:", TableSize.lines(tables));
        section(
                out,
                "Documents with their related rows, each for the index " + name + ".TABLE:",
                TableSize.lines(documents));
        section(
                out,
                "Left out:",
                leftOut.entrySet().stream()
                        .map(table -> "  " + table.getKey() + ": " + table.getValue())
                        .toList());
        section(
                out,
                "Columns left out, since they look like secrets. --keep-column lets one in:",
                hiddenColumns.entrySet().stream()
                        .flatMap(table -> table.getValue().stream().map(column -> "  " + table.getKey() + "." + column))
                        .toList());
        section(out, "Wrote:", files.stream().map(file -> "  " + file).toList());
        section(
                out,
                "See to these first:",
                findings.stream().map(finding -> "  " + finding).toList());
    }

    private static void section(PrintWriter out, String heading, List<String> lines) {
        if (!lines.isEmpty()) {
            out.println(heading);
            lines.forEach(out::println);
            out.println();
        }
    }
}
