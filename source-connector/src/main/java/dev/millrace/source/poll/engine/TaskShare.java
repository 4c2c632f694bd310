package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.EmitSettings;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The tables that one task reads. Those known at the connector's start are assigned in turn, and later ones by their
 * name's hash, so a new table restarts no task.
 */
record TaskShare(int task, int tasks, List<String> assigned) {
    private static final String TASKS = "millrace.tasks";
    private static final String ASSIGNED = "millrace.names";

    static Map<String, String> taskSettings(
            Map<String, String> settings, int task, int tasks, Collection<String> names) {
        Map<String, String> own = new HashMap<>(settings);
        own.put(EmitSettings.TASK, Integer.toString(task));
        own.put(TASKS, Integer.toString(tasks));
        // The worker would take a name such as ${a:b} for one of its variables.
        own.put(ASSIGNED, PollOffsets.writeNames(names).replace("$", "\\u0024"));
        return own;
    }

    static TaskShare of(Map<String, String> settings) {
        return new TaskShare(
                Integer.parseInt(settings.getOrDefault(EmitSettings.TASK, "0")),
                Integer.parseInt(settings.getOrDefault(TASKS, "1")),
                PollOffsets.readNames(settings.getOrDefault(ASSIGNED, "[]")));
    }

    boolean includes(String name) {
        int place = Collections.binarySearch(assigned, name);
        return Math.floorMod(place >= 0 ? place : name.hashCode(), tasks) == task;
    }
}
