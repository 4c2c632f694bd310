package dev.millrace.pull;

import java.util.Map;

/**
 * The source partitions of one connector.
 *
 * @param noun {@code table} or {@code index}
 */
record Partitions(String topicPrefix, String noun) {
    private static final String SERVER = "server";

    Map<String, String> of(String name) {
        return Map.of(SERVER, topicPrefix, noun, name);
    }

    /** Holds the names that there were, since Connect cannot list a task's offsets. */
    Map<String, String> list() {
        return Map.of(SERVER, topicPrefix, "list_of", noun);
    }

    boolean contains(Map<String, ?> partition) {
        return list().equals(partition) || (partition.get(noun) instanceof String name && of(name).equals(partition));
    }
}
