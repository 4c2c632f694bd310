package dev.millrace.source.server;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Something that keeps the connector from working: the setting to report it on, and its cause and remedy.
 *
 * @param isOutage whether waiting may cure it
 */
public record Problem(String setting, String message, boolean isOutage) {
    public Problem(String setting, String message) {
        this(setting, message, false);
    }

    public static String report(List<Problem> problems) {
        return problems.stream()
                .map(problem -> problem.setting + ": " + problem.message)
                .collect(Collectors.joining("\n"));
    }
}
