package dev.millrace.sink;

import dev.millrace.sink.flow.PartitionTrouble;
import dev.millrace.sink.flow.RejectedRecord;
import dev.millrace.sink.flow.SinkMetric;
import dev.millrace.sink.flow.SinkMetrics;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.DataException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows what keeps the index from being right, while the task goes on: in the log, in metrics and in its commits. */
final class ProblemReporter {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemReporter.class);
    private static final long REMINDER_MILLIS = 300_000;
    private static final String REJECTION_REMEDY = " It is kept, and the other rows go on. Correct the row or the"
            + " mapping, or set errors.tolerance=all with a dead-letter queue.";

    private final AssignedPartitions partitions;
    private final SinkMetrics metrics;
    private final Map<TopicPartition, Long> loggedAt = new HashMap<>();
    private final RejectionLog rejections = new RejectionLog(LOG::warn);
    private Map<TopicPartition, String> problems = Map.of();
    private Map<String, String> shownNotices = Map.of();

    ProblemReporter(AssignedPartitions partitions, SinkMetrics metrics) {
        this.partitions = partitions;
        this.metrics = metrics;
    }

    /** Returns whether the set of partitions with a problem has changed. {@code notices} are those of indices, by topic. */
    boolean update(Map<TopicPartition, PartitionTrouble> troubles, Map<String, String> notices, long nowMillis) {
        Map<TopicPartition, String> current = new HashMap<>();
        long rejected = troubles.values().stream()
                .mapToLong(PartitionTrouble::rejectedRows)
                .sum();
        long held = 0;
        long contested = 0;
        for (PartitionProgress progress : partitions.all()) {
            rejected += progress.unreadable().size();
            held += progress.tables.unnamedProblems();
            for (TableHistory table : progress.tables.all()) {
                held += table.isHeld() ? 1 : 0;
                contested += table.isContested() || table.holdsRowsOfOtherSource() ? 1 : 0;
            }
            String problem = problemOf(progress, troubles.get(progress.partition));
            if (!problem.isEmpty()) {
                current.put(progress.partition, problem);
            }
        }
        metrics.set(
                SinkMetric.PAUSED_PARTITIONS,
                troubles.values().stream().filter(PartitionTrouble::isPaused).count());
        metrics.set(SinkMetric.REJECTED_ROWS, rejected);
        metrics.set(SinkMetric.HELD_SWEEPS, held);
        metrics.set(SinkMetric.CONTESTED_TABLES, contested);
        log(current, nowMillis);
        rejections.flush(nowMillis);
        notices.values().stream()
                .distinct()
                .filter(notice -> !shownNotices.containsValue(notice))
                .forEach(LOG::warn);
        for (PartitionProgress progress : partitions.all()) {
            String notice = notices.get(progress.partition.topic());
            if (notice != null) {
                current.merge(progress.partition, notice, (problem, unused) -> problem + " " + notice);
            }
        }
        boolean changed = !current.keySet().equals(problems.keySet()) || !notices.equals(shownNotices);
        shownNotices = notices;
        problems = current;
        return changed;
    }

    /** Logs a rejected record that is kept for another try. */
    void noteKept(RejectedRecord rejection, long nowMillis) {
        note(rejection, REJECTION_REMEDY, nowMillis);
    }

    /** Logs a rejected record that the task passes over. */
    void notePassedOver(RejectedRecord rejection, boolean isDeadLetter, long nowMillis) {
        String fate = isDeadLetter
                ? " It goes to the dead-letter queue, which millrace dead-letters lists."
                : " It is dropped, since no dead-letter queue is set.";
        note(rejection, fate, nowMillis);
    }

    /** Throws if a row is rejected, or an index refuses a table in a way that does not pass by itself. */
    void throwIfRejected(Map<TopicPartition, PartitionTrouble> troubles) {
        Stream.concat(
                        troubles.values().stream()
                                .filter(PartitionTrouble::isLasting)
                                .map(PartitionTrouble::reason),
                        partitions.all().stream()
                                .flatMap(progress -> progress.unreadable().stream())
                                .map(RejectedRecord::message))
                .findFirst()
                .ifPresent(reason -> {
                    throw new DataException(reason + " Mend the cause, and restart the task.");
                });
    }

    /** Returns the partition's problem, or an empty string. */
    String of(TopicPartition partition) {
        return problems.getOrDefault(partition, "");
    }

    private void note(RejectedRecord rejection, String fate, long nowMillis) {
        rejections.note(
                rejection.recordRef().partition().topic(), rejection.reason(), rejection.message() + fate, nowMillis);
    }

    private void log(Map<TopicPartition, String> current, long nowMillis) {
        for (TopicPartition partition : problems.keySet()) {
            if (!current.containsKey(partition)
                    && loggedAt.remove(partition) != null
                    && partitions.contains(partition)) {
                LOG.info("{} has no problem any more", partition);
            }
        }
        current.forEach((partition, problem) -> {
            Long logged = loggedAt.get(partition);
            if (logged == null || nowMillis - logged >= REMINDER_MILLIS) {
                loggedAt.put(partition, nowMillis);
                LOG.error("{}: {}", partition, problem);
            }
        });
    }

    private static String problemOf(PartitionProgress progress, @Nullable PartitionTrouble trouble) {
        if (trouble != null) {
            return trouble.reason()
                    + (trouble.rejectedRows() > 0 ? REJECTION_REMEDY : "")
                    + (trouble.isPaused()
                            ? " The partition is paused, loses nothing, and goes on by itself once the index takes its rows."
                            : "");
        } else if (!progress.unreadable().isEmpty()) {
            return progress.unreadable().iterator().next().message() + REJECTION_REMEDY;
        }
        return progress.tables.problem();
    }
}
