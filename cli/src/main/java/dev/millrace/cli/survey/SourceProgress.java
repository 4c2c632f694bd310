package dev.millrace.cli.survey;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.source.binlog.merge.BinlogCheckpoint;
import dev.millrace.source.binlog.merge.BinlogOffsets;
import dev.millrace.source.binlog.merge.StoredTableState;
import dev.millrace.source.emit.TableTrouble;
import dev.millrace.source.poll.engine.NameList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * What a source has committed.
 *
 * @param checkpoint a binlog source's
 * @param pending the tables that have a load or a pass to finish
 * @param polledRows how many of their rows a source that polls has read
 * @param troubles the cause and the remedy for each table that is left out
 */
public record SourceProgress(
        Optional<BinlogCheckpoint> checkpoint,
        int tables,
        List<String> pending,
        long polledRows,
        List<String> troubles) {
    public static SourceProgress of(ConnectClient connect, ConnectorSpec source) {
        // Offsets outlive a change of prefix.
        String prefix = source.text("topic.prefix");
        List<JsonNode> stored = connect.offsets(source.name())
                .valueStream()
                .filter(entry -> entry.at("/partition/server").asText().equals(prefix))
                .toList();
        return source.role() == ConnectorKind.BINLOG_SOURCE ? ofBinlog(stored) : ofPolls(stored);
    }

    private static SourceProgress ofBinlog(List<JsonNode> stored) {
        Map<String, String> fields = new HashMap<>();
        stored.stream()
                .filter(entry -> entry.path("partition").size() == 1)
                .forEach(entry -> entry.path("offset").forEachEntry((name, value) -> fields.put(name, value.asText())));
        if (fields.isEmpty()) {
            return new SourceProgress(Optional.empty(), 0, List.of(), 0, List.of());
        }
        BinlogCheckpoint checkpoint = BinlogOffsets.parse(fields);
        List<String> pending = checkpoint.tables().byId().entrySet().stream()
                .filter(table ->
                        table.getValue().wanted() != null || table.getValue().pass() != null)
                .map(table -> table.getKey().toString())
                .toList();
        return new SourceProgress(
                Optional.of(checkpoint),
                checkpoint.tables().byId().size(),
                pending,
                0,
                checkpoint.tables().byId().values().stream()
                        .map(StoredTableState::trouble)
                        .filter(Objects::nonNull)
                        .map(TableTrouble::toString)
                        .distinct()
                        .sorted()
                        .toList());
    }

    private static SourceProgress ofPolls(List<JsonNode> stored) {
        List<String> pending = new ArrayList<>();
        List<String> troubles = new ArrayList<>();
        // A table that has left the settings keeps its last offset, but is no longer in the list of names.
        List<String> selected = stored.stream()
                .filter(entry -> entry.at("/partition/list_of").isTextual())
                .flatMap(entry -> NameList.read(entry.at("/offset/names").asText("[]")).stream())
                .toList();
        int tables = 0;
        long rows = 0;
        for (JsonNode entry : stored) {
            String name = entry.at("/partition/table")
                    .asText(entry.at("/partition/index").asText());
            JsonNode offset = entry.path("offset");
            if (!name.isEmpty() && !offset.path("gone").asBoolean()) {
                tables++;
                if (!offset.path("trouble").asText().isEmpty() && selected.contains(name)) {
                    troubles.add(offset.path("trouble").asText());
                }
                if (!offset.path("pass").asText().isEmpty()) {
                    pending.add(name);
                    rows += offset.path("pass_rows").asLong();
                }
            }
        }
        return new SourceProgress(Optional.empty(), tables, pending, rows, troubles);
    }
}
