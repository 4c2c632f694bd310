package dev.millrace.cli.verify;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.OriginQueries;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.source.api.SourceWatch;
import dev.millrace.source.api.TableRows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows one source's records while a command waits: first in its offsets until it has sent them, and then in the index
 * until the sink has written them. The index tells that sooner than the sink's commits, and without Kafka.
 */
final class SourceCatchUp {

    /** A double holds every distance between seqs up to this, which is three days of nanoseconds. */
    private static final long FARTHEST = 1L << 48;

    private final ConnectorSpec source;
    private final Set<Destination> destinations = new HashSet<>();
    private final SourceWatch watch;
    private SourceWatch.@Nullable State first;
    private SourceWatch.@Nullable State latest;
    private double writeSum = Double.MAX_VALUE;

    static List<SourceCatchUp> ofEach(
            Collection<PipelineTable> tables, Function<PipelineTable, Collection<Destination>> destinationsOf) {
        return tables.stream().collect(Collectors.groupingBy(PipelineTable::source)).values().stream()
                .map(own -> new SourceCatchUp(own, destinationsOf))
                .toList();
    }

    /** The tables all belong to one source. */
    private SourceCatchUp(List<PipelineTable> tables, Function<PipelineTable, Collection<Destination>> destinationsOf) {
        PipelineSource open = tables.get(0).source();
        source = open.spec();
        tables.forEach(table -> destinations.addAll(destinationsOf.apply(table)));
        List<TableRows> rows = tables.stream().map(PipelineTable::rows).toList();
        watch = new SourceWatch(open.reader(), rows, source::text, source.polls());
    }

    String name() {
        return source.name();
    }

    Duration pollingTime() {
        return watch.pollingTime();
    }

    boolean hasSent() {
        return latest != null && latest.hasSent();
    }

    /** Reads the offsets again. Returns whether a pass has advanced, or the source has just sent the last record. */
    boolean follow(ConnectClient connect) {
        if (hasSent()) {
            return false;
        }
        SourceWatch.State before = latest;
        SourceWatch.State now = watch.check(connect.latestProgress(source));
        latest = now;
        first = first == null ? now : first;
        return now.hasSent() || (before != null && !before.passes().equals(now.passes()));
    }

    /** Whether a quiet sink may be a stalled one, or one that has yet to find a new topic. */
    boolean distrustsQuiet() {
        return writeSum == 0 || (first != null && first.seq() != seq());
    }

    /** Whether later records are in the index. That proves nothing if the source polls, as its offset can trail. */
    boolean isOvertaken(IndexClient index) {
        return !source.polls()
                && destinations.stream()
                        .allMatch(destination -> !destination.upserts() && isOvertaken(index, destination));
    }

    /** Whether some of the records that the source had sent have reached the index since the last call. */
    boolean isArriving(IndexClient index) {
        double before = writeSum;
        writeSum = destinations.stream()
                .mapToDouble(destination -> sumWrites(index, destination))
                .sum();
        return writeSum > before;
    }

    /** Whether a later record has come through each Kafka partition that the table's documents came through. */
    private boolean isOvertaken(IndexClient index, Destination destination) {
        index.refresh(destination.indices());
        List<Integer> overtaken = new ArrayList<>();
        while (true) {
            Object others = OriginQueries.all(
                    OriginQueries.of(destination),
                    OriginQueries.not(OriginQueries.originIn(OriginField.PARTITION, overtaken)));
            Object isLater = OriginQueries.range(OriginQueries.SEQ, "gte", seq());
            JsonNode later = partitionOfAny(index, destination, OriginQueries.all(others, isLater));
            if (!later.isInt() || overtaken.contains(later.intValue())) {
                return !overtaken.isEmpty()
                        && partitionOfAny(index, destination, others).isMissingNode();
            }
            overtaken.add(later.intValue());
        }
    }

    /** The sum of {@code _seq_no} rises when one of the awaited records is written, and at no other time. */
    private double sumWrites(IndexClient index, Destination destination) {
        index.refresh(destination.indices());
        if (destination.upserts()) {
            return nearness(index, destination);
        }
        Object earlier =
                OriginQueries.all(OriginQueries.of(destination), OriginQueries.range(OriginQueries.SEQ, "lt", seq()));
        return index.aggregateSeqNo(destination.indices(), "sum", earlier).asDouble();
    }

    /** Others write a shared document too, so there the highest awaited seq shows progress. The result rises with it. */
    private double nearness(IndexClient index, Destination destination) {
        String prefix = OriginField.markPrefix(destination.table(), OriginField.SEQ);
        Object highest = Map.of(
                "terms",
                Map.of(
                        "field",
                        OriginField.path(OriginField.MARKS),
                        "include",
                        prefix + ".*",
                        "size",
                        1,
                        "order",
                        Map.of("_key", "desc")));
        Object earlier = OriginField.marked(destination.table(), OriginField.SEQ, 0, seq() - 1);
        JsonNode mark = index.search(
                        destination.indices(), Map.of("size", 0, "query", earlier, "aggs", Map.of("it", highest)))
                .at("/aggregations/it/buckets/0/key");
        return mark.isMissingNode()
                ? 0
                : Math.max(1, FARTHEST - (seq() - Long.parseLong(mark.asText().substring(prefix.length()))));
    }

    private static JsonNode partitionOfAny(IndexClient index, Destination destination, Object query) {
        Object search = Map.of("query", query, "size", 1, "terminate_after", 1, "_source", OriginField.NAME);
        return index.search(destination.indices(), search)
                .at("/hits/hits/0/_source/" + OriginField.NAME)
                .path(OriginField.PARTITION);
    }

    private long seq() {
        return latest == null ? 0 : latest.seq();
    }
}
