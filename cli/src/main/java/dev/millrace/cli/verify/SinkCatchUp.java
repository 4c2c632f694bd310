package dev.millrace.cli.verify;

import com.google.common.collect.Maps;
import dev.millrace.cli.preview.PipelineTable;
import dev.millrace.cli.topics.SinkPositions;
import dev.millrace.cli.topics.SinkTopics;
import java.util.Collection;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Follows a sink's commits until they pass the ends that some topics have at the first look. Unlike the index, commits also
 * show the records that change no document, such as the unchanged rows of a pass.
 */
final class SinkCatchUp {
    private final SinkTopics topics;
    private final Predicate<String> isAwaited;
    private @Nullable Map<TopicPartition, Long> ends;

    /**
     * How far the sink is.
     *
     * @param left how many records it has yet to write
     * @param problem what it has against the awaited topics, with the remedy, or null
     */
    record State(long left, @Nullable String problem) {}

    SinkCatchUp(SinkTopics topics, Predicate<String> isAwaited) {
        this.topics = topics;
        this.isAwaited = isAwaited;
    }

    /** Picks the topics that these tables' rows may be in. Behind a transform, that can be any. */
    static Predicate<String> topicsOf(Collection<PipelineTable> tables) {
        if (tables.stream().anyMatch(table -> !table.source().path().isPlain())) {
            return topic -> true;
        }
        return tables.stream().map(PipelineTable::topic).collect(Collectors.toSet())::contains;
    }

    State look() {
        if (ends == null) {
            ends = Maps.filterKeys(topics.ends(), partition -> isAwaited.test(partition.topic()));
        }
        SinkPositions commits = topics.positions();
        String problem = commits.problems(isAwaited).stream().findFirst().orElse(null);
        // A rejected row holds the sink's offset back for good, so with a problem it is enough that all has been tried.
        return new State(problem == null ? commits.unfinished(ends) : commits.unanswered(ends), problem);
    }
}
