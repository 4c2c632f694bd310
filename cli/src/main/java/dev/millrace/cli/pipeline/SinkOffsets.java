package dev.millrace.cli.pipeline;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A sink's committed offsets, through Connect. */
public final class SinkOffsets {
    private static final String TOPIC = "kafka_topic";
    private static final String PARTITION = "kafka_partition";
    private static final String OFFSET = "kafka_offset";

    private SinkOffsets() {}

    public static Map<TopicPartition, Long> read(ConnectClient connect, String sink) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        connect.offsets(sink)
                .forEach(entry -> offsets.put(
                        new TopicPartition(
                                entry.path("partition").path(TOPIC).asText(),
                                entry.path("partition").path(PARTITION).asInt()),
                        entry.path("offset").path(OFFSET).asLong()));
        return offsets;
    }

    /** For a stopped sink. A null sends it back to the partition's beginning. */
    public static void write(
            ConnectClient connect, String sink, Map<TopicPartition, ? extends @Nullable Long> offsets) {
        List<ConnectClient.Offset> entries = offsets.entrySet().stream()
                .map(entry -> new ConnectClient.Offset(
                        Map.of(
                                TOPIC,
                                entry.getKey().topic(),
                                PARTITION,
                                entry.getKey().partition()),
                        entry.getValue() == null ? null : Map.of(OFFSET, entry.getValue())))
                .toList();
        connect.alterOffsets(sink, entries);
    }
}
