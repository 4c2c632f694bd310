package dev.millrace.cli.verify;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.core.Json;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.poll.PolledRows;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** A poll that finds nothing leaves no trace, so the polling source gets the time for two, and no load may be left. */
final class PollingWatch implements SourceWatch {
    private static final long DEFAULT_INTERVAL_MILLIS = 5000;

    private final Set<JsonNode> partitions;
    private final long polledAt;

    PollingWatch(PipelineSource source, List<TableId> tables) {
        partitions = tables.stream()
                .<JsonNode>map(table -> Json.MAPPER.valueToTree(PolledRows.partition(source.prefix(), table)))
                .collect(Collectors.toSet());
        polledAt = System.nanoTime() + twoPolls(source).toNanos();
    }

    static Duration twoPolls(PipelineSource source) {
        String interval = source.definition().text("poll.interval.ms");
        return Duration.ofMillis(2 * (interval.isEmpty() ? DEFAULT_INTERVAL_MILLIS : Long.parseLong(interval)));
    }

    @Override
    public Standing check(JsonNode offsets) {
        List<JsonNode> ours = offsets.valueStream()
                .filter(stored -> partitions.contains(stored.path("partition")))
                .map(stored -> stored.path("offset"))
                .filter(JsonNode::isObject)
                .toList();
        List<JsonNode> loads = ours.stream()
                .filter(offset -> offset.path("pass").asText().equals("load"))
                .map(offset -> offset.path("pass_rows"))
                .toList();
        return new Standing(
                ours.size() == partitions.size() && loads.isEmpty() && System.nanoTime() - polledAt > 0,
                ours.stream()
                        .mapToLong(offset -> offset.path("seq").asLong())
                        .max()
                        .orElse(0),
                loads);
    }
}
