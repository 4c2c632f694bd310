package dev.millrace.cli.verify.catchup;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.pipeline.Definition;
import dev.millrace.cli.verify.expect.Source;
import dev.millrace.core.Json;
import dev.millrace.source.binlog.merge.RereadRequest;
import dev.millrace.source.binlog.offset.Checkpoint;
import dev.millrace.source.binlog.offset.Offsets;
import dev.millrace.source.binlog.offset.SavedTable;
import dev.millrace.source.binlog.protocol.Position;
import dev.millrace.source.mysql.connection.TableId;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The binlog source has sent everything once its position is past the log's end of then, and its re-reads are done. */
final class BinlogWatch implements SourceWatch {
    private static final TypeReference<Map<String, Object>> FLAT = new TypeReference<>() {};

    private final JsonNode partition;
    private final List<TableId> tables;
    private final Position logEnd;
    private final String request;
    private final boolean followsLog;
    private long seqAtLogEnd;

    BinlogWatch(Source source, List<TableId> tables) {
        Definition settings = source.definition();
        partition = Json.MAPPER.valueToTree(Offsets.partition(source.prefix()));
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
                .map(stored -> Offsets.parse(Json.MAPPER.convertValue(stored.path("offset"), FLAT)))
                .map(stored -> new Standing(hasSent(stored), stored.seq(), passes(stored)))
                .orElse(new Standing(false, 0, ""));
    }

    private boolean hasSent(Checkpoint stored) {
        Position position = stored.position();
        List<SavedTable> saved = tables.stream()
                .map(table -> stored.tables().byId().getOrDefault(table, SavedTable.NEW))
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
        return saved.stream().allMatch(SavedTable::isSettled) || stored.seq() > seqAtLogEnd;
    }

    private static boolean owesPass(SavedTable table) {
        return table.fingerprint() == 0 || table.wanted() != null || table.pass() != null || table.sweepBelow() != 0;
    }

    private static Object passes(Checkpoint stored) {
        return stored.tables().byId().values().stream()
                .map(table -> String.valueOf(table.pass()))
                .collect(Collectors.toSet());
    }
}
