package dev.millrace.cli.status;

import static java.util.Objects.requireNonNull;

import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.preview.OpenPipeline;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.cli.search.OriginQueries;
import dev.millrace.cli.topics.SinkBacklog;
import dev.millrace.cli.topics.SinkTopics;
import dev.millrace.sink.api.model.OriginField;
import dev.millrace.source.api.SourceProgress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One look at the loads, re-reads and rebuilds that a pipeline has under way. */
final class PipelineWork {
    /** Each bar costs a count in the index. */
    private static final int MAX_BARS = 10;

    /** How many documents each index that waits for a rebuild has left. */
    final Map<String, Long> rebuilding;

    private final List<PipelineTable> tables;
    private final Map<PipelineSource, SourceProgress> offsets = new HashMap<>();
    private final @Nullable SinkBacklog backlog;
    private final IndexClient index;

    PipelineWork(OpenPipeline open, List<PipelineTable> tables, @Nullable SinkTopics topics) {
        this.tables = tables;
        index = open.index();
        ConnectClient connect = open.pipeline().connect().orElseThrow();
        open.sources().forEach(source -> offsets.put(source, connect.progress(source.spec())));
        // The sources come first, so that a pass which has just left them is found in Kafka.
        backlog = topics == null ? null : topics.backlog();
        rebuilding = index.rebuildBacklogs(
                tables.stream().flatMap(table -> table.destinations().stream()).toList());
    }

    /** Whether the source's last offset has the table's first load unfinished. That offset may be a minute old. */
    boolean isLoading(PipelineTable table) {
        return offsetsOf(table).isLoading(table.rows());
    }

    boolean isRereading(PipelineTable table) {
        return !isLoading(table) && offsetsOf(table).isPending(table.rows());
    }

    /** How many records wait in the table's topic, if the sink is among the rows of a pass there. They may be other tables'. */
    long passRecordsInKafka(PipelineTable table) {
        return backlog != null && backlog.isInPass(table.topic()) ? backlog.records(table.topic()) : 0;
    }

    /** Makes the bars of these loads, of some re-reads and of the rebuilds. */
    List<Progress> bars(List<PipelineTable> loading, ProgressClock clock) {
        List<Progress> bars = new ArrayList<>();
        passes(loading).limit(MAX_BARS).forEach(table -> bars.add(bar(table, loading.contains(table), clock)));
        rebuilding.forEach((name, left) -> {
            long all = index.count(name, OriginQueries.hasOrigin(OriginField.TABLE));
            bars.add(clock.note("rebuild", name, Math.max(0, all - left), all));
        });
        return bars;
    }

    /** Says why the re-reads that have a bar and have yet to begin are needed. */
    List<String> reasons(List<PipelineTable> loading) {
        return passes(loading)
                .limit(MAX_BARS)
                .filter(this::isRereading)
                .flatMap(table -> offsetsOf(table).whyPassIsWanted(table.rows()).stream()
                        .map(why -> table.title() + " waits for a re-read, since " + why + "."))
                .toList();
    }

    /** How many tables are being read and have no bar. */
    long unshown(List<PipelineTable> loading) {
        return passes(loading).skip(MAX_BARS).count();
    }

    /** Those that the source has begun come first, since their bars move. */
    private Stream<PipelineTable> passes(List<PipelineTable> loading) {
        return Stream.concat(
                        loading.stream()
                                .sorted(Comparator.comparing(
                                        table -> offsetsOf(table).rowsRead(table.rows()) == 0)),
                        tables.stream().filter(this::isRereading).sorted(Comparator.comparing(PipelineWork::polls)))
                .distinct();
    }

    private Progress bar(PipelineTable table, boolean isLoad, ProgressClock clock) {
        // The index is up to date, but lacks the rows that a filter keeps out or that a re-read finds unchanged.
        long since = offsetsOf(table).passStart(table.rows()).orElse(isLoad ? 0 : Long.MAX_VALUE);
        long written = table.destinations().stream()
                .mapToLong(place -> index.countSince(place, since))
                .max()
                .orElse(0);
        long passed = offsetsOf(table).rowsRead(table.rows()) - (backlog == null ? 0 : backlog.records(table.topic()));
        return clock.note(
                isLoad ? Progress.LOAD : polls(table) ? Progress.PASS : Progress.REREAD,
                table.title(),
                Math.max(written, passed),
                table.rows().estimatedRows());
    }

    private static boolean polls(PipelineTable table) {
        return table.source().spec().polls();
    }

    private SourceProgress offsetsOf(PipelineTable table) {
        return requireNonNull(offsets.get(table.source()));
    }
}
