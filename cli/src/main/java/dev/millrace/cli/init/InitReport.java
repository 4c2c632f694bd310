package dev.millrace.cli.init;

import dev.millrace.cli.check.Finding;
import dev.millrace.cli.console.TextLayout;
import dev.millrace.source.api.SurveyedTable;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** What {@code init} has chosen, written and found. */
record InitReport(
        String name,
        List<ChosenTable> tables,
        List<ChosenTable> documents,
        Map<String, String> leftOut,
        Map<String, List<String>> hiddenColumns,
        List<String> files,
        List<Finding> findings) {
    private static final String INDENT = "  ";

    /** Both figures are the server's estimates. {@code index} is empty if a finding keeps it from being known. */
    record ChosenTable(String name, long rows, long bytes, String index) {
        static List<ChosenTable> of(Collection<SurveyedTable> tables, Function<SurveyedTable, String> indexOf) {
            return tables.stream()
                    .map(table -> new ChosenTable(table.name(), table.rows(), table.bytes(), indexOf.apply(table)))
                    .toList();
        }

        static void print(List<ChosenTable> tables, TextLayout text) {
            int columns = tables.stream().allMatch(table -> table.index.isEmpty()) ? 3 : 4;
            text.table(
                    INDENT,
                    List.of("TABLE", "ROWS", "SIZE", "INDEX").subList(0, columns),
                    tables.stream()
                            .map(table -> List.of(table.name, TextLayout.number(table.rows), table.size(), table.index)
                                    .subList(0, columns))
                            .toList());
        }

        private String size() {
            int power = Math.min(4, (63 - Long.numberOfLeadingZeros(Math.max(1, bytes))) / 10);
            return (bytes >> (10 * power)) + " "
                    + List.of("B", "KB", "MB", "GB", "TB").get(power);
        }
    }

    static InitReport of(
            String name,
            TableChoice choice,
            Function<SurveyedTable, String> indexOf,
            List<Path> files,
            List<Finding> findings) {
        return new InitReport(
                name,
                ChosenTable.of(choice.tables(), indexOf),
                ChosenTable.of(choice.documents().keySet(), indexOf),
                choice.leftOut(),
                choice.hiddenColumns(),
                files.stream().map(Path::toString).toList(),
                findings);
    }

    void print(TextLayout text) {
        tables(text, "Indexed as they are:", tables);
        tables(text, "Indexed with their related rows:", documents);
        section(
                text,
                "Left out:",
                leftOut.entrySet().stream()
                        .map(table -> table.getKey() + ": " + table.getValue())
                        .toList());
        section(
                text,
                "Columns left out, since they look like secrets. --keep-column lets one in:",
                hiddenColumns.entrySet().stream()
                        .flatMap(table -> table.getValue().stream().map(column -> table.getKey() + "." + column))
                        .toList());
        section(text, "Wrote:", files);
        section(
                text,
                "See to these first:",
                findings.stream().map(Finding::toString).toList());
    }

    private static void tables(TextLayout text, String heading, List<ChosenTable> tables) {
        if (!tables.isEmpty()) {
            text.paragraph(heading);
            ChosenTable.print(tables, text);
            text.line("");
        }
    }

    private static void section(TextLayout text, String heading, List<String> items) {
        if (!items.isEmpty()) {
            text.paragraph(heading);
            items.forEach(item -> text.advice("- ", item));
            text.line("");
        }
    }
}
