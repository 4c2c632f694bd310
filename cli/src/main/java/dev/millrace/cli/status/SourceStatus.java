package dev.millrace.cli.status;

import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.OriginQueries;
import dev.millrace.cli.search.SearchRetrier;
import dev.millrace.sink.api.TablePlacement;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.source.api.SourceProgress;
import dev.millrace.source.api.SourceReader;
import dev.millrace.source.api.TableRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How far a source is, from its committed offsets, its database and the indices of the sinks that it feeds. */
record SourceStatus(ConnectorSpec source, SourceProgress offsets) {
    /** Returns the bytes of binlog after the offset, or null if they are unknown or the source reads no binlog. */
    ConnectorStatus.@Nullable Lag lag() {
        if (source.kind() != ConnectorKind.BINLOG_SOURCE) {
            return null;
        }
        try (SourceReader reader = source.openReader()) {
            return reader.binlogLag(offsets)
                    .map(bytes -> new ConnectorStatus.Lag(bytes, ConnectorStatus.Unit.BYTES))
                    .orElse(null);
        }
    }

    /** Counts the loaded tables, which needs only the offsets. */
    ConnectorStatus.@Nullable Load loadInTables() {
        return offsets.tableCount() == 0
                ? null
                : new ConnectorStatus.Load(offsets.tableCount(), offsets.pendingCount(), 0, 0);
    }

    /** Also counts the rows of the tables that are being read, which needs the database and the indices. */
    ConnectorStatus.@Nullable Load loadInRows(List<ConnectorSpec> connectors) {
        if (offsets.pendingCount() == 0 || source.kind() == ConnectorKind.SEARCH_SOURCE) {
            return loadInTables();
        }
        long done = source.polls() ? offsets.polledRows() : countIndexed(connectors);
        try (SourceReader reader = source.openReader()) {
            long expected = reader.tables().stream()
                    .filter(offsets::isPending)
                    .mapToLong(TableRows::estimatedRows)
                    .sum();
            return new ConnectorStatus.Load(
                    offsets.tableCount(), offsets.pendingCount(), done, Math.max(done, expected));
        }
    }

    /** A binlog source's offset has no count of rows, but each document in its sinks' indices says when it was read. */
    private long countIndexed(List<ConnectorSpec> connectors) {
        Map<String, Long> byTable = new HashMap<>();
        for (ConnectorSpec sink : connectors) {
            if (sink.kind() == ConnectorKind.SINK && Pipeline.feeds(source, sink, Optional.empty())) {
                try (IndexClient index = new IndexClient(sink, SearchRetrier.noRetries())) {
                    Consumer<PipelineTable> count =
                            table -> byTable.merge(table.name(), countIndexed(table, index), Math::max);
                    PipelineSource.forEachTable(source, sink, new WorkerSetup(null, List.of()), count);
                }
            }
        }
        return byTable.values().stream().mapToLong(Long::longValue).sum();
    }

    private long countIndexed(PipelineTable table, IndexClient index) {
        Long start = offsets.passStart(table.rows()).orElse(null);
        if (start == null) {
            return 0;
        }
        long most = 0;
        for (TablePlacement placement : table.placements()) {
            Destination place = placement.destination();
            Object query = OriginQueries.all(
                    OriginQueries.ofTables(List.of(place.table())),
                    place.upserts()
                            ? OriginField.marked(place.table(), OriginField.SEQ, start, Long.MAX_VALUE)
                            : OriginQueries.range(OriginQueries.SEQ, "gte", start));
            most = Math.max(most, index.count(place.indices(), query));
        }
        return most;
    }
}
