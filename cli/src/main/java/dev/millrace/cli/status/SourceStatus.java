package dev.millrace.cli.status;

import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.preview.PlacementFinder;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.survey.IndexAdmin;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.source.api.SourceProgress;
import dev.millrace.source.api.SourceReader;
import dev.millrace.source.api.TableRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far a source is, from its committed offsets, its database and the indices of the sinks that it feeds. */
record SourceStatus(ConnectorSpec source, SourceProgress offsets, List<ConnectorSpec> sinks) {
    /** Returns the bytes of binlog after the offset, or null if they are unknown or the source reads no binlog. */
    ConnectorStatus.@Nullable Lag lag() {
        if (source.role() != ConnectorKind.BINLOG_SOURCE) {
            return null;
        }
        try (SourceReader reader = source.openReader()) {
            return reader.binlogLag(offsets)
                    .map(bytes -> new ConnectorStatus.Lag(bytes, ConnectorStatus.Unit.BYTES))
                    .orElse(null);
        }
    }

    /** From the offsets alone. */
    ConnectorStatus.@Nullable Load tables() {
        return offsets.tableCount() == 0
                ? null
                : new ConnectorStatus.Load(offsets.tableCount(), offsets.pendingCount(), 0, 0);
    }

    /** With the rows of the tables that are being read. */
    ConnectorStatus.@Nullable Load load() {
        if (offsets.pendingCount() == 0 || source.role() == ConnectorKind.SEARCH_SOURCE) {
            return tables();
        }
        Map<String, Long> indexed = indexed();
        long done = offsets.polledRows()
                + indexed.values().stream().mapToLong(Long::longValue).sum();
        try (SourceReader reader = source.openReader()) {
            long expected = reader.tables().stream()
                    .filter(offsets::isPending)
                    .mapToLong(TableRows::estimatedRows)
                    .sum();
            return new ConnectorStatus.Load(
                    offsets.tableCount(), offsets.pendingCount(), done, Math.max(done, expected));
        }
    }

    /** A binlog source's offset has no count of rows, but each document says when it was read. By table. */
    private Map<String, Long> indexed() {
        Map<String, Long> counts = new HashMap<>();
        for (ConnectorSpec sink : source.polls() ? List.<ConnectorSpec>of() : sinks) {
            PlacementFinder placements = new PlacementFinder(sink);
            try (PipelineSource reader = new PipelineSource(source, sink, new WorkerSetup(null, List.of()));
                    IndexAdmin indices = new IndexAdmin(sink)) {
                for (PipelineTable table : placements.tables(reader)) {
                    Long start = offsets.passStart(table.rows()).orElse(null);
                    if (start != null) {
                        placements
                                .of(table)
                                .forEach(one -> counts.merge(
                                        table.name(), countSince(start, one.destination(), indices), Math::max));
                    }
                }
            }
        }
        return counts;
    }

    private static long countSince(long seq, Destination place, IndexAdmin indices) {
        List<?> conditions = List.of(
                Map.of("term", Map.of(OriginField.path(OriginField.TABLE), place.table())),
                Map.of("range", Map.of(OriginField.path(OriginField.SEQ), Map.of("gte", seq))));
        return indices.count(place.indices(), Map.of("bool", Map.of("filter", conditions)));
    }
}
