package dev.millrace.core;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;

/** Works out the settings of the Kafka clients that a Connect worker makes for a task. They may hold secrets. */
public final class WorkerClients {
    private static final String SERVERS = "bootstrap.servers";
    private static final String CONNECTION = "bootstrap\\.servers|client\\.dns\\.lookup|(security|ssl|sasl)\\..*";

    private WorkerClients() {}

    /** {@code role} is "producer" or "consumer". As in Connect, a client does not inherit the worker's own login. */
    public static Map<String, Object> settings(String role, Map<String, ?> worker, Map<String, String> connector) {
        Map<String, Object> settings = new HashMap<>(worker);
        settings.keySet().removeIf(name -> !name.equals(SERVERS));
        settings.putAll(Utils.entriesWithPrefix(worker, role + "."));
        settings.putAll(Utils.entriesWithPrefix(connector, role + ".override."));
        return settings;
    }

    /** Keeps the address and the credentials, with which an admin client reaches the same cluster as the same user. */
    public static Map<String, Object> connection(Map<String, Object> client) {
        Map<String, Object> settings = new HashMap<>(client);
        settings.keySet().removeIf(name -> !name.matches(CONNECTION));
        return settings;
    }
}
