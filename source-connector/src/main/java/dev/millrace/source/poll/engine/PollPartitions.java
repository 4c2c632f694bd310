package dev.millrace.source.poll.engine;

import java.util.HashMap;
import java.util.Map;

/**
 * The source partitions of one connector.
 *
 * @param noun {@code table} or {@code index}
 */
record PollPartitions(String topicPrefix, String noun) {
    PollPartitions(PollingSource source) {
        this(source.polling().topicPrefix(), source.kind().noun());
    }

    Map<String, String> of(String name) {
        return partition(noun, name);
    }

    /** The partition whose offset lists the table names, since Connect cannot list a task's offsets. */
    Map<String, String> list() {
        return partition("list_of", noun);
    }

    boolean contains(Map<String, ?> partition) {
        return list().equals(partition) || (partition.get(noun) instanceof String name && of(name).equals(partition));
    }

    /**
     * Connect finds an offset by its partition's JSON, so the order of the fields counts. The order of {@code Map.of}
     * changes with each JVM, while the offsets API uses that of a HashMap.
     */
    private Map<String, String> partition(String field, String value) {
        Map<String, String> partition = new HashMap<>();
        partition.put("server", topicPrefix);
        partition.put(field, value);
        return partition;
    }
}
