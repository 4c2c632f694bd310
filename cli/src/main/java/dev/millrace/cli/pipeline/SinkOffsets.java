package dev.millrace.cli.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads and writes a sink's committed offsets through Connect. */
public final class SinkOffsets {
    private static final String TOPIC = "kafka_topic";
    private static final String PARTITION = "kafka_partition";
    private static final String OFFSET = "kafka_offset";

    private SinkOffsets() {}

    public static Map<TopicPartition, Long> read(ConnectClient connect, String sink) {
        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (JsonNode entry : connect.offsets(sink)) {
            JsonNode at = entry.path("partition");
            TopicPartition partition = new TopicPartition(
                    at.path(TOPIC).asText(), at.path(PARTITION).asInt());
            offsets.put(partition, entry.path("offset").path(OFFSET).asLong());
        }
        return offsets;
    }

    /** The sink must be stopped. A null offset sends it back to the partition's beginning. */
    public static void write(
            ConnectClient connect, String sink, Map<TopicPartition, ? extends @Nullable Long> offsets) {
        List<ConnectClient.Offset> entries = new ArrayList<>();
        offsets.forEach((at, offset) -> entries.add(new ConnectClient.Offset(
                Map.of(TOPIC, at.topic(), PARTITION, at.partition()), offset == null ? null : Map.of(OFFSET, offset))));
        connect.alterOffsets(sink, entries);
    }
}
