package dev.millrace.cli.status;

import dev.millrace.cli.compare.ComparedDocument;
import dev.millrace.cli.compare.ComparedRow;
import dev.millrace.cli.compare.RowComparer;
import dev.millrace.cli.console.TextLayout;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.preview.RenderedRow;
import dev.millrace.source.api.SourceProgress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** A few dozen rows from all over one table, and those of them that keep differing from their documents. */
final class TableSample {
    private static final int FIRST_ROWS = 20;

    /** A table that gives fewer keys than this has no others. */
    private static final int KEYS_AT_ENDS = 8;

    final PipelineTable table;
    private final RowComparer comparer;
    private final int size;
    private final boolean spansTable;
    private List<ComparedRow> wrong;

    /** {@code isReported} picks the keys whose rows have a dead letter. */
    TableSample(PipelineTable table, RowComparer comparer, Predicate<String> isReported) {
        this.table = table;
        this.comparer = comparer;
        List<String> keys = table.rows().sampleKeys();
        List<ComparedRow> rows = passing(keys);
        spansTable = keys.isEmpty()
                ? table.rows().first(FIRST_ROWS).size() < FIRST_ROWS
                : !rows.isEmpty() || keys.size() < KEYS_AT_ENDS;
        if (rows.isEmpty()) {
            rows = passing(table.render(table.firstPassing(FIRST_ROWS)).stream()
                    .filter(RenderedRow::passes)
                    .map(RenderedRow::key)
                    .limit(FIRST_ROWS)
                    .toList());
        }
        size = rows.size();
        wrong = rows.stream()
                .filter(row -> isWrong(row) && !isReported.test(row.key()))
                .toList();
    }

    boolean isRight() {
        return wrong.isEmpty();
    }

    /** Clears the rows that have changed since, or whose documents have. Returns whether none is left. */
    boolean lookAgain() {
        Map<String, ComparedRow> before = new HashMap<>();
        wrong.forEach(row -> before.put(row.key(), row));
        wrong = comparer.compare(table, wrong.stream().map(ComparedRow::key).toList()).stream()
                .filter(row -> {
                    ComparedRow was = before.get(row.key());
                    return isWrong(row)
                            && was != null
                            && was.versions().equals(row.versions())
                            && Objects.equals(was.values(), row.values());
                })
                .toList();
        return isRight();
    }

    double wrongShare() {
        return wrong.size() / (double) size;
    }

    /** Whether so many records could set the table's wrong rows right. It is lenient, since their number is an estimate. */
    boolean isExplainedBy(long records) {
        return records > 0
                && 2 * records >= wrongShare() * Math.max(size, table.rows().estimatedRows());
    }

    /** Whether it has rows from all over the table, so that it would show an unfinished load. */
    boolean spansTable() {
        return spansTable;
    }

    boolean onlyLacksDocuments() {
        return wrong.stream()
                .allMatch(row -> row.rejection() == null
                        && row.documents().stream().allMatch(one -> one.agrees() || one.isMissing()));
    }

    /** The index of a document that is missing, if there is one. */
    Optional<String> shortIndex() {
        return wrong.stream()
                .flatMap(row -> row.documents().stream())
                .filter(ComparedDocument::isMissing)
                .map(one -> one.address().index())
                .findFirst();
    }

    /** Names keys and fields, and no other value of a row. */
    String describe() {
        ComparedRow first = wrong.get(0);
        String fault = first.rejection() != null
                ? "fails in " + first.rejection().replaceFirst("\\.$", "")
                : first.documents().stream()
                        .filter(one -> !one.agrees())
                        .findFirst()
                        .map(one -> one.isMissing()
                                ? "is missing from " + one.address().index()
                                : "differs in " + String.join(", ", one.fields()))
                        .orElseThrow();
        return "Search is wrong for " + wrong.size() + " of " + TextLayout.count(size, "sampled row") + " of "
                + table.title() + ": " + first.key() + " " + fault + ".";
    }

    private List<ComparedRow> passing(List<String> keys) {
        return comparer.compare(table, keys).stream()
                .filter(row -> row.rejection() != null || !row.documents().isEmpty())
                .toList();
    }

    /** A source that skips the first load leaves the older rows without documents. */
    private boolean isWrong(ComparedRow row) {
        boolean mayLack = !SourceProgress.loadsRows(table.source().spec()::text);
        return row.rejection() != null
                || row.documents().stream()
                        .anyMatch(one -> !one.agrees() && !one.isOnlyExtended() && !(mayLack && one.isMissing()));
    }
}
