package dev.millrace.sink.flow;

import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/** Work on its way to the index, as the task's thread sees it. */
public interface WorkQueue {
    void submit(List<? extends IndexWork> work);

    /** Hands over the rejections that are new since the last call. */
    List<RejectedRecord> takeRejections();

    /** The lowest offset that must not be committed yet, or the highest long. */
    long firstUnfinished(TopicPartition partition);

    /** The lowest offset that the index has neither taken nor rejected, or whose rejection is not handed over yet. */
    long firstUnanswered(TopicPartition partition);

    Map<TopicPartition, PartitionTrouble> troubles();

    boolean isIdle();
}
