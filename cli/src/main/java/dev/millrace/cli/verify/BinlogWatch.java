package dev.millrace.cli.verify;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.core.Json;
import dev.millrace.source.binlog.merge.BinlogCheckpoint;
import dev.millrace.source.binlog.merge.BinlogOffsets;
import dev.millrace.source.binlog.merge.RereadRequest;
import dev.millrace.source.binlog.merge.StoredTableState;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.mysql.connection.TableId;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The binlog source has sent everything once its position is past the log's end of then, and its re-reads are done. */
final class BinlogWatch implements SourceWatch {
    private static final TypeReference<Map<String, Object>> FLAT = new TypeReference<>() {};

    private final JsonNode partition;
    private final List<TableId> tables;
    private final BinlogPosition logEnd;
    private final String request;
    private final boolean followsLog;
    private long seqAtLogEnd;

    BinlogWatch(PipelineSource source, List<TableId> tables) {
        ConnectorSpec settings = source.definition();
        partition = Json.MAPPER.valueToTree(BinlogOffsets.partition(source.prefix()));
        this.tables = tables;
        logEnd = source.logEnd();
        request = RereadRequest.of(
                        settings.text("reread.tables"), settings.text("reread.keys"), settings.text("reread.id"))
                .digest();
        followsLog = !settings.text("snapshot.mode").equalsIgnoreCase("initial_only");
    }

    @Override
    public Standing check(JsonNode offsets) {
        return offsets.valueStream()
                .filter(stored -> stored.path("partition").equals(partition)
                        && stored.path("offset").isObject())
                .findFirst()
                .map(stored -> BinlogOffsets.parse(Json.MAPPER.convertValue(stored.path("offset"), FLAT)))
                .map(stored -> new Standing(hasSent(stored), stored.seq(), passes(stored)))
                .orElse(new Standing(false, 0, ""));
    }

    private boolean hasSent(BinlogCheckpoint stored) {
        BinlogPosition position = stored.position();
        List<StoredTableState> saved = tables.stream()
                .map(table -> stored.tables().byId().getOrDefault(table, StoredTableState.NEW))
                .toList();
        boolean behind = followsLog
                && (!position.server().equals(logEnd.server()) || logEnd.point().isAfter(position.point()));
        if (behind
                || (!request.isEmpty() && !request.equals(stored.request()))
                || saved.stream().anyMatch(BinlogWatch::owesPass)) {
            return false;
        }
        // Under steady writes to joined tables some keys always wait, but by the next offset they are other ones.
        seqAtLogEnd = seqAtLogEnd == 0 ? stored.seq() : seqAtLogEnd;
        return saved.stream().allMatch(StoredTableState::isSettled) || stored.seq() > seqAtLogEnd;
    }

    private static boolean owesPass(StoredTableState table) {
        return table.fingerprint() == 0 || table.wanted() != null || table.pass() != null || table.sweepBelow() != 0;
    }

    private static Object passes(BinlogCheckpoint stored) {
        return stored.tables().byId().values().stream()
                .map(table -> String.valueOf(table.pass()))
                .collect(Collectors.toSet());
    }
}
