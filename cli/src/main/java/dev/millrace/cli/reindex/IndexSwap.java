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
 * <p>The two connectors never write the new index together, as the one that lagged could bring back what the other had
 * deleted. The sink stops before the swap and the builder after it, and the sink then goes on from whichever was behind.
 */
record IndexSwap(ConnectClient connect, RebuildSink builder, ServedIndex served) {
    void complete() {
        String sink = builder.definition().owner();
        if (builder.phase() != RebuildSink.Phase.HANDED_OVER) {
            swap(sink);
            connect.stop(builder.name());
            SinkOffsets.write(
                    connect, sink, rewind(SinkOffsets.read(connect, sink), SinkOffsets.read(connect, builder.name())));
            connect.put(builder.in(RebuildSink.Phase.HANDED_OVER).definition());
        }
        // Kafka allows this only once the builder's last consumer has gone.
        connect.deleteOffsets(builder.name());
        connect.resume(sink);
        served.hide(builder.successor(), false);
        connect.delete(builder.name());
    }

    /** For a reindex that has not swapped. */
    void rollBack() {
        connect.stop(builder.name());
        connect.deleteOffsets(builder.name());
        served.delete(builder.successor());
        if (!builder.old().equals(served.name()) && served.isServedBy(builder.old())) {
            served.hide(builder.old(), false);
        }
        connect.delete(builder.name());
    }

    /** The offsets that the sink must go back to, for records that it has written to the old index only. */
    static Map<TopicPartition, @Nullable Long> rewind(
            Map<TopicPartition, Long> sink, Map<TopicPartition, Long> builder) {
        Map<TopicPartition, @Nullable Long> back = new HashMap<>();
        sink.forEach((partition, offset) -> {
            Long reached = builder.get(partition);
            if (reached == null || reached < offset) {
                back.put(partition, reached);
            }
        });
        return back;
    }

    private void swap(String sink) {
        try {
            connect.stop(sink);
            if (!served.isServedBy(builder.successor())) {
                connect.healthyState(builder.name());
                served.swapTo(builder.successor());
            }
        } catch (RuntimeException e) {
            // Whether or not the swap went through, a later run stops the sink again and takes it back far enough.
            connect.resume(sink);
            throw e;
        }
    }
}
