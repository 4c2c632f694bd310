package dev.millrace.cli.status;

import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.preview.PlacementFinder;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.survey.IndexAdmin;
import dev.millrace.cli.survey.SourceProgress;
import dev.millrace.core.ParsedSettings;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.source.SourceRows;
import dev.millrace.source.api.TableRows;
import dev.millrace.source.binlog.merge.PassProgress;
import dev.millrace.source.binlog.merge.StoredTableState;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.poll.PolledRows;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** How far a source is, from its committed offsets, its database and the indices of the sinks that it feeds. */
record SourceStatus(ConnectorSpec source, SourceProgress offsets, List<ConnectorSpec> sinks) {
    /** The binlog after the offset. Null if the server no longer has that file, or the source does not read one. */
    ConnectorStatus.@Nullable Lag lag() throws SQLException {
        if (offsets.checkpoint().isEmpty()) {
            return null;
        }
        BinlogPoint at = offsets.checkpoint().get().position().point();
        MySqlEndpoint server = MySqlEndpoint.from(
                new ParsedSettings(MySqlEndpoint.define(new ConfigDef()), source.resolved()).throwIfAny());
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement();
                ResultSet files = statement.executeQuery("SHOW BINARY LOGS")) {
            long bytes = -at.offset();
            boolean reached = false;
            while (files.next()) {
                reached |= files.getString(1).equals(at.file());
                bytes += reached ? files.getLong(2) : 0;
            }
            return reached && bytes >= 0 ? new ConnectorStatus.Lag(bytes, ConnectorStatus.Unit.BYTES) : null;
        }
    }

    /** From the offsets alone. */
    ConnectorStatus.@Nullable Load tables() {
        return offsets.tables() == 0
                ? null
                : new ConnectorStatus.Load(offsets.tables(), offsets.pending().size(), 0, 0);
    }

    /** With the rows of the tables that are being read. */
    ConnectorStatus.@Nullable Load load() {
        List<String> pending = offsets.pending();
        if (pending.isEmpty() || source.role() == ConnectorKind.SEARCH_SOURCE) {
            return tables();
        }
        Map<String, Long> indexed = indexed();
        long done = offsets.polledRows()
                + indexed.values().stream().mapToLong(Long::longValue).sum();
        try (SourceRows rows = source.role() == ConnectorKind.POLLING_SOURCE
                ? PolledRows.of(source.resolved())
                : SourceRows.ofBinlog(source.resolved())) {
            long expected = rows.relations().stream()
                    .filter(table -> pending.contains(table.id().toString()))
                    .mapToLong(TableRows::estimatedRows)
                    .sum();
            return new ConnectorStatus.Load(offsets.tables(), pending.size(), done, Math.max(done, expected));
        }
    }

    /** A binlog source's offset has no count of rows, but each document says when it was read. By table. */
    private Map<String, Long> indexed() {
        Map<String, Long> counts = new HashMap<>();
        Map<TableId, StoredTableState> saved = offsets.checkpoint()
                .map(checkpoint -> checkpoint.tables().byId())
                .orElse(Map.of());
        for (ConnectorSpec sink : saved.isEmpty() ? List.<ConnectorSpec>of() : sinks) {
            PlacementFinder placements = new PlacementFinder(sink);
            try (PipelineSource reader = new PipelineSource(source, sink, new WorkerSetup(null, List.of()));
                    IndexAdmin indices = new IndexAdmin(sink)) {
                for (PipelineTable table : placements.tables(reader)) {
                    PassProgress pass = saved.getOrDefault(table.rows().id(), StoredTableState.NEW)
                            .pass();
                    if (pass != null && pass.cursor() != null) {
                        placements
                                .of(table)
                                .forEach(one -> counts.merge(
                                        table.name(), countSince(pass.below(), one.destination(), indices), Math::max));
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
