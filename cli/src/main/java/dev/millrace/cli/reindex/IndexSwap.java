package dev.millrace.cli.reindex;

import dev.millrace.cli.pipeline.ConnectClient;
import dev.millrace.cli.pipeline.SinkOffsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Ends a reindex. Each step may be repeated.
 *
 * <p>The sink and its copy never write the new index together, as the one that lagged could bring back what the other
 * had deleted. The sink stops before the swap and the copy after it, and the sink then goes on from the offsets of
 * whichever was behind.
 */
record IndexSwap(ConnectClient connect, RebuildSink copy, ServedIndex served) {
    void complete() {
        String sink = copy.spec().owner();
        if (copy.phase() != RebuildSink.Phase.HANDED_OVER) {
            swap(sink);
            connect.stop(copy.name());
            SinkOffsets.write(
                    connect, sink, rewind(SinkOffsets.read(connect, sink), SinkOffsets.read(connect, copy.name())));
            connect.put(copy.in(RebuildSink.Phase.HANDED_OVER).spec());
        }
        // Kafka allows this only once the copy's last consumer has gone.
        connect.deleteOffsets(copy.name());
        connect.resume(sink);
        served.hide(copy.successor(), false);
        connect.delete(copy.name());
    }

    /** Undoes a reindex that has not swapped yet. */
    void rollBack() {
        connect.stop(copy.name());
        connect.deleteOffsets(copy.name());
        served.delete(copy.successor());
        if (!copy.old().equals(served.name()) && served.isServedBy(copy.old())) {
            served.hide(copy.old(), false);
        }
        connect.delete(copy.name());
    }

    /** The offsets that the sink must go back to, for records that it has written to the old index only. */
    static Map<TopicPartition, @Nullable Long> rewind(Map<TopicPartition, Long> sink, Map<TopicPartition, Long> copy) {
        Map<TopicPartition, @Nullable Long> back = new HashMap<>();
        sink.forEach((partition, offset) -> {
            Long reached = copy.get(partition);
            if (reached == null || reached < offset) {
                back.put(partition, reached);
            }
        });
        return back;
    }

    private void swap(String sink) {
        try {
            connect.stop(sink);
            if (!served.isServedBy(copy.successor())) {
                connect.healthyState(copy.name());
                served.swapTo(copy.successor());
            }
        } catch (RuntimeException e) {
            // Whether or not the swap went through, a later run stops the sink again and takes it back far enough.
            connect.resume(sink);
            throw e;
        }
    }
}
