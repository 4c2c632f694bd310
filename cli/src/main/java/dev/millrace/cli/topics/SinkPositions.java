package dev.millrace.cli.topics;

import dev.millrace.sink.api.SinkContract;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.apache.kafka.common.TopicPartition;

/** How far a sink is in each partition, and what it has against it, as of its last commits. */
public record SinkPositions(Map<TopicPartition, SinkContract.Commit> commits) {
    private static final SinkContract.Commit NONE = new SinkContract.Commit(0, 0, "");

    /** The distinct problems, each with its remedy. */
    public List<String> problems() {
        return problems(topic -> true);
    }

    public List<String> problems(Predicate<String> topics) {
        return commits.entrySet().stream()
                .filter(one -> topics.test(one.getKey().topic()))
                .map(one -> one.getValue().problem())
                .filter(problem -> !problem.isEmpty())
                .distinct()
                .sorted()
                .toList();
    }

    /** How many offsets before these ends the sink has yet to be done with. */
    public long unfinished(Map<TopicPartition, Long> ends) {
        return missing(ends, SinkContract.Commit::finished);
    }

    /** How many of them the index has neither taken nor rejected. */
    public long unanswered(Map<TopicPartition, Long> ends) {
        return missing(ends, SinkContract.Commit::answered);
    }

    long answered(TopicPartition partition) {
        return commits.getOrDefault(partition, NONE).answered();
    }

    private long missing(Map<TopicPartition, Long> ends, ToLongFunction<SinkContract.Commit> position) {
        return ends.entrySet().stream()
                .mapToLong(end ->
                        Math.max(0, end.getValue() - position.applyAsLong(commits.getOrDefault(end.getKey(), NONE))))
                .sum();
    }
}
