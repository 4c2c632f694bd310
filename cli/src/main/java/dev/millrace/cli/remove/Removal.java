package dev.millrace.cli.remove;

import static java.util.stream.Collectors.joining;

import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.ConnectorKind;
import dev.millrace.cli.pipeline.ConnectorSpec;
import dev.millrace.cli.pipeline.Pipeline;
import dev.millrace.cli.pipeline.Waiting;
import dev.millrace.cli.preview.WorkerSetup;
import dev.millrace.cli.search.IndexClient;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.sink.api.SinkContract;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;

/** Takes one pipeline off a worker. Its topics and its indices go only if there is a client for them. */
record Removal(
        ConnectClient connect,
        List<ConnectorSpec> all,
        Pipeline pipeline,
        @Nullable Admin kafka,
        @Nullable IndexClient search) {
    RemovalPlan plan(WorkerSetup setup) {
        ConnectorSpec sink = pipeline.sink();
        List<String> kept = new ArrayList<>();
        List<ConnectorSpec> going = new ArrayList<>();
        Set<ConnectorSpec> neighbours = new LinkedHashSet<>();
        for (ConnectorSpec source : pipeline.sources()) {
            List<ConnectorSpec> readers = all.stream()
                    .filter(other -> !other.equals(sink) && reads(other, source))
                    .toList();
            neighbours.addAll(readers);
            if (readers.isEmpty()) {
                going.add(source);
            } else {
                kept.add(source + " stays with its topics, since it also feeds "
                        + readers.stream().map(ConnectorSpec::name).collect(joining(", ")) + ".");
            }
        }
        going.add(sink);
        // Nothing lists them once the connectors are gone.
        if (kafka == null) {
            kept.add("The topics stay, unless you add --topics now.");
        }
        if (search == null) {
            kept.add("The indices stay, unless you add --indices now.");
        }
        List<Pipeline> sharing = neighbours.stream()
                .filter(other -> other.kind() == ConnectorKind.SINK)
                .map(other -> new Pipeline(other, pipeline.sources(), pipeline.connect()))
                .toList();
        return new RemovalPlan(
                going.stream().map(ConnectorSpec::name).toList(),
                kafka == null ? List.of() : topics(kafka, going, kept),
                search == null ? List.of() : OwnedIndices.of(pipeline, sharing, setup, search, kept::add),
                kept);
    }

    /** All connectors stop first, so that none brings back what has been deleted. */
    void carryOut(RemovalPlan plan) {
        plan.connectors().forEach(connect::stop);
        plan.connectors().forEach(connect::deleteOffsets);
        if (search != null) {
            for (String index : plan.indices()) {
                SearchReply reply = search.send("DELETE", index);
                if (!reply.meansNoIndex()) {
                    reply.require("delete " + index);
                }
            }
        }
        if (kafka != null) {
            Waiting.get(kafka.deleteTopics(plan.topics()).all());
        }
        plan.connectors().forEach(connect::delete);
    }

    /** Other people's sinks subscribe by the same settings as ours. */
    private boolean reads(ConnectorSpec other, ConnectorSpec source) {
        boolean subscribes =
                other.settings().containsKey("topics") || other.settings().containsKey("topics.regex");
        return subscribes && !other.kind().isSource() && Pipeline.feeds(source, other, pipeline.connect());
    }

    /** The topics that the sources have written, and the sink's dead letters, less any that another connector uses. */
    private List<String> topics(Admin admin, List<ConnectorSpec> going, List<String> kept) {
        Set<String> existing = Waiting.get(admin.listTopics().names());
        Set<String> topics = new TreeSet<>();
        for (ConnectorSpec source : going.subList(0, going.size() - 1)) {
            List<String> written = connect.topics(source.name());
            topics.addAll(written);
            // Without tracking only the prefix tells, and anyone may use that.
            existing.stream()
                    .filter(topic -> topic.startsWith(source.text("topic.prefix") + ".") && !written.contains(topic))
                    .sorted()
                    .forEach(topic -> kept.add(
                            "The topic " + topic + " stays, since Connect has not seen " + source + " write it."));
        }
        topics.add(pipeline.sink().text(SinkContract.DEAD_LETTER_TOPIC));
        topics.retainAll(existing);
        for (ConnectorSpec other : all) {
            if (!going.contains(other)) {
                List<String> used = new ArrayList<>(connect.topics(other.name()));
                used.add(other.settings()
                        .getOrDefault(SinkContract.DEAD_LETTER_TOPIC, "")
                        .strip());
                used.stream()
                        .filter(topics::remove)
                        .forEach(topic -> kept.add("The topic " + topic + " stays, since " + other + " uses it too."));
            }
        }
        return List.copyOf(topics);
    }
}
