package dev.millrace.source.poll.engine;

import dev.millrace.source.emit.EmitSettings;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The names that fall to one task. Those known at the connector's start are dealt out in turn, and later ones go by
 * their hash, so a new table restarts no task.
 */
record TaskShare(int task, int tasks, List<String> dealt) {

    private static final String TASKS = "millrace.tasks";
    private static final String DEALT = "millrace.names";

    static Map<String, String> taskSettings(
            Map<String, String> settings, int task, int tasks, Collection<String> names) {
        Map<String, String> own = new HashMap<>(settings);
        own.put(EmitSettings.TASK, Integer.toString(task));
        own.put(TASKS, Integer.toString(tasks));
        // The worker would take a name such as ${a:b} for one of its variables.
        own.put(DEALT, NameList.write(names).replace("$", "\\u0024"));
        return own;
    }

    static TaskShare of(Map<String, String> settings) {
        return new TaskShare(
                Integer.parseInt(settings.getOrDefault(EmitSettings.TASK, "0")),
                Integer.parseInt(settings.getOrDefault(TASKS, "1")),
                NameList.read(settings.getOrDefault(DEALT, "[]")));
    }

    boolean includes(String name) {
        int place = Collections.binarySearch(dealt, name);
        return Math.floorMod(place >= 0 ? place : name.hashCode(), tasks) == task;
    }
}
