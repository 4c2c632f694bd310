package dev.millrace.cli.reindex;

import dev.millrace.cli.console.Failure;
import dev.millrace.cli.pipeline.Connect;
import dev.millrace.cli.pipeline.Definition;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.Role;
import dev.millrace.cli.repair.Reread;
import dev.millrace.cli.survey.Placements;
import dev.millrace.cli.survey.SourceOffsets;
import dev.millrace.cli.verify.expect.Source;
import dev.millrace.cli.verify.expect.WorkerSetup;
import dev.millrace.sink.route.Placement;
import dev.millrace.source.binlog.merge.RereadRequest;
import dev.millrace.source.mysql.connection.TableId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The tables that fill one index, and how to have their sources send them again. */
record Contents(String index, List<Member> members, Definition sink, WorkerSetup setup) {
    private static final Duration RESTART = Duration.ofMinutes(2);

    record Member(Definition source, TableId table, Placement placement) {}

    /** The name may be empty if the sink writes only one index. */
    static Contents of(Pipeline pipeline, String index, WorkerSetup setup) {
        Map<String, List<Member>> byIndex = new TreeMap<>();
        for (Definition source : pipeline.sources()) {
            if (source.role() != Role.SEARCH_SOURCE) {
                members(source, pipeline.sink(), setup)
                        .forEach(member -> byIndex.computeIfAbsent(
                                        member.placement().destination().indices(), unused -> new ArrayList<>())
                                .add(member));
            }
        }
        String name = index.isEmpty() && byIndex.size() == 1
                ? byIndex.keySet().iterator().next()
                : index;
        List<Member> members = byIndex.get(name);
        if (members == null) {
            throw new Failure(
                    byIndex.isEmpty()
                            ? "No MySQL source of this cluster feeds " + pipeline.sink()
                                    + ", so there is nothing to read."
                            : "Name one of the indices of " + pipeline.sink() + " with --index: " + byIndex.keySet());
        } else if (members.stream()
                .anyMatch(one -> one.placement().destination().via() != null)) {
            throw new Failure(name + " is a family of indices that rows choose from, and a reindex replaces one.");
        } else if (members.stream().anyMatch(one -> one.placement().keepsDeleted())) {
            throw new Failure(name + " keeps deleted rows, which MySQL no longer has. Copy it within the cluster.");
        }
        return new Contents(name, members, pipeline.sink(), setup);
    }

    List<Definition> sources() {
        return members.stream().map(Member::source).distinct().toList();
    }

    /** The tables as their documents name them. */
    List<String> origins() {
        return members.stream()
                .map(member -> member.placement().destination().table())
                .toList();
    }

    void reread(Connect connect) {
        for (Definition definition : sources()) {
            try (Source source = new Source(definition, sink, setup)) {
                Reread request = new Reread(source);
                tables(definition).forEach(request::addAll);
                request.ask(connect, RESTART);
            }
        }
    }

    /** Whether the sources' offsets show no such read still to come. */
    boolean areRead(Connect connect) {
        return sources().stream().allMatch(source -> {
            SourceOffsets offsets = SourceOffsets.of(connect, source);
            Definition now = connect.connector(source.name()).orElse(source);
            String asked = RereadRequest.of(now.text("reread.tables"), now.text("reread.keys"), now.text("reread.id"))
                    .digest();
            return offsets.tables() > 0
                    && offsets.checkpoint().stream()
                            .allMatch(stored -> stored.request().equals(asked))
                    && tables(source).stream().map(TableId::toString).noneMatch(offsets.pending()::contains);
        });
    }

    List<TableId> tables(Definition source) {
        return members.stream()
                .filter(member -> member.source().equals(source))
                .map(Member::table)
                .distinct()
                .toList();
    }

    private static List<Member> members(Definition definition, Definition sink, WorkerSetup setup) {
        Placements placements = new Placements(sink);
        try (Source source = new Source(definition, sink, setup)) {
            return placements.tables(source).stream()
                    .flatMap(table -> placements.of(table).stream()
                            .map(place -> new Member(definition, table.rows().id(), place)))
                    .toList();
        }
    }
}
