package dev.millrace.cli.reindex;

import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.preview.PipelineSource;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.sink.api.TablePlacement;
import dev.millrace.source.api.RereadPlan;
import dev.millrace.source.api.SourceProgress;
import dev.millrace.source.api.TableRows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The tables that fill one index, and how to have their sources send them again. */
record IndexTables(String index, List<Member> members, ConnectorSpec sink, WorkerSetup setup) {
    private static final Duration RESTART = Duration.ofMinutes(2);

    record Member(ConnectorSpec source, TableRows table, TablePlacement placement) {}

    /** Finds the tables of each index, or family of indices, that the pipeline's MySQL sources feed. */
    static Map<String, IndexTables> of(Pipeline pipeline, WorkerSetup setup) {
        Map<String, List<Member>> byIndex = new TreeMap<>();
        for (ConnectorSpec source : pipeline.sources()) {
            if (source.kind() != ConnectorKind.SEARCH_SOURCE) {
                PipelineSource.forEachTable(source, pipeline.sink(), setup, table -> {
                    for (TablePlacement place : table.placements()) {
                        byIndex.computeIfAbsent(place.destination().indices(), unused -> new ArrayList<>())
                                .add(new Member(source, table.rows(), place));
                    }
                });
            }
        }
        Map<String, IndexTables> all = new TreeMap<>();
        byIndex.forEach((name, members) -> all.put(name, new IndexTables(name, members, pipeline.sink(), setup)));
        return all;
    }

    /** Whether it is a pattern for the indices that rows choose from. */
    boolean isFamily() {
        return members.stream().anyMatch(one -> one.placement().destination().via() != null);
    }

    boolean keepsDeleted() {
        return members.stream().anyMatch(one -> one.placement().keepsDeleted());
    }

    List<ConnectorSpec> sources() {
        return members.stream().map(Member::source).distinct().toList();
    }

    /** The tables as their documents name them. */
    List<String> origins() {
        return members.stream()
                .map(member -> member.placement().destination().table())
                .toList();
    }

    void reread(ConnectClient connect) {
        for (ConnectorSpec source : sources()) {
            RereadPlan plan = new RereadPlan(source.polls());
            tables(source).forEach(plan::addAll);
            connect.reread(source, plan, RESTART);
        }
    }

    /** Whether the sources' offsets show that the re-read has finished. */
    boolean areRead(ConnectClient connect) {
        return sources().stream().allMatch(source -> {
            SourceProgress progress = connect.latestProgress(source);
            return progress.tableCount() > 0
                    && !progress.hasUnseenRequest()
                    && tables(source).stream().noneMatch(progress::isPending);
        });
    }

    List<TableRows> tables(ConnectorSpec source) {
        return members.stream()
                .filter(member -> member.source().equals(source))
                .map(Member::table)
                .distinct()
                .toList();
    }
}
