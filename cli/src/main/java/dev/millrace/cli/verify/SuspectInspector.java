package dev.millrace.cli.verify;

import dev.millrace.cli.compare.ComparedDocument;
import dev.millrace.cli.compare.ComparedRow;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.search.IndexedDocument;
import dev.millrace.cli.verify.SuspectRecheck.Observation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** Looks at suspects again: it reads the row by its key and the document by its id, and compares them by value. */
final class SuspectInspector implements SuspectRecheck.Observer {
    private final VerifyContext context;
    private final Map<String, PipelineTable> tables;

    SuspectInspector(VerifyContext context, Map<String, PipelineTable> tables) {
        this.context = context;
        this.tables = tables;
    }

    @Override
    public List<Observation> look(List<Difference> suspects) {
        Map<Difference, Observation> seen = new HashMap<>();
        lookAtDocuments(suspects.stream().filter(one -> !one.kind().hasRow()).toList(), seen);
        suspects.stream()
                .filter(one -> one.kind().hasRow())
                .collect(Collectors.groupingBy(Difference::table))
                .forEach((name, some) -> lookAtRows(Objects.requireNonNull(tables.get(name)), some, seen));
        Waiting.pause(context.rowThrottle().restAfter(suspects.size()));
        return suspects.stream()
                .map(one -> seen.getOrDefault(one, Observation.GONE))
                .toList();
    }

    private void lookAtDocuments(List<Difference> suspects, Map<Difference, Observation> seen) {
        context.index().get(suspects.stream().map(Difference::address).toList(), true, (whole, i) -> {
            Difference was = suspects.get(i);
            IndexedDocument hit = whole.partOf(
                    Objects.requireNonNull(tables.get(was.table()))
                            .rows()
                            .origin()
                            .inDocuments(),
                    List.of());
            // A document with another routing is another copy, which happens to be in the same shard.
            if (hit != null && hit.address().equals(was.address())) {
                Difference now = Difference.ofDocument(was.kind(), was.table(), was.address(), hit.version());
                seen.put(was, new Observation(now, 0, hit.isUnedited(hit.source()), null));
            }
        });
    }

    /** A suspect whose row is gone, or whose document has moved, has been written since the scan, and is left out. */
    private void lookAtRows(PipelineTable table, List<Difference> suspects, Map<Difference, Observation> seen) {
        table.rows().forKeys(suspects, Difference::key, (some, batch) -> {
            Map<String, ComparedRow> rows = new HashMap<>();
            context.comparer().compare(table, batch).forEach(row -> rows.put(row.key(), row));
            for (Difference suspect : some) {
                Optional.ofNullable(rows.get(suspect.key()))
                        .flatMap(row -> observe(suspect, row))
                        .ifPresent(now -> seen.put(suspect, now));
            }
        });
    }

    private static Optional<Observation> observe(Difference suspect, ComparedRow row) {
        Optional<Observation> ofDocument = row.documents().stream()
                .filter(one -> one.address().equals(suspect.address()))
                .findFirst()
                .map(one -> observe(suspect, one));
        if (ofDocument.isPresent() || row.rejection() == null) {
            return ofDocument;
        }
        return Optional.of(new Observation(
                Difference.rejected(suspect.table(), suspect.key(), suspect.address(), row.rejection()),
                0,
                false,
                null));
    }

    private static Observation observe(Difference suspect, ComparedDocument document) {
        IndexedDocument hit = document.found();
        int row = Objects.hashCode(document.expected());
        if (hit == null) {
            return new Observation(
                    Difference.missing(suspect.table(), suspect.key(), suspect.address()), row, true, null);
        }
        var stale = new Difference(
                DifferenceKind.STALE,
                suspect.table(),
                suspect.key(),
                suspect.address(),
                hit.version(),
                document.fields());
        return new Observation(document.agrees() ? null : stale, row, hit.isUnedited(hit.source()), hit.address());
    }
}
