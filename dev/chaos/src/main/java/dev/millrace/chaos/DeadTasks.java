package dev.millrace.chaos;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds in a worker's log the tasks that have failed, and that the worker still holds. */
final class DeadTasks {
    private static final Pattern ENTRY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    private DeadTasks() {}

    /** The stack trace of each, by its number. */
    static Map<Integer, String> in(String log, String connector) {
        String task = Pattern.quote(connector) + "-(\\d+)";
        Matcher death =
                Pattern.compile("id=" + task + "} Task threw an uncaught").matcher("");
        Matcher release = Pattern.compile("Stopping task " + task).matcher("");
        Map<Integer, String> dead = new TreeMap<>();
        List<String> lines = log.lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (death.reset(line).find()) {
                dead.put(Integer.valueOf(death.group(1)), trace(lines.subList(i + 1, lines.size())));
            } else if (release.reset(line).find()) {
                dead.remove(Integer.valueOf(release.group(1)));
            } else if (line.contains("Kafka Connect worker initializing")) {
                dead.clear();
            }
        }
        return dead;
    }

    private static String trace(List<String> lines) {
        return lines.stream()
                .takeWhile(line -> !ENTRY.matcher(line).lookingAt())
                .collect(joining("\n"));
    }
}
