package dev.millrace.source.mysql.connection;

import java.util.List;
import java.util.stream.Collectors;

/**
 * Something that keeps the connector from working: the setting to report it on, and its cause and remedy.
 *
 * @param isOutage whether waiting may cure it
 * @param hidesChanges whether changes miss the binlog for as long as it lasts
 */
public record ServerProblem(String setting, String message, boolean isOutage, boolean hidesChanges) {
    private static final String HOW_TO_CATCH_UP = " A task that has stopped for this reads all tables again when it is"
            + " restarted. To ask for that yourself, set reread.tables to .* and change reread.id.";

    public ServerProblem(String setting, String message) {
        this(setting, message, false);
    }

    public ServerProblem(String setting, String message, boolean isOutage) {
        this(setting, message, isOutage, false);
    }

    static ServerProblem hidingChanges(String setting, String message) {
        return new ServerProblem(setting, message + HOW_TO_CATCH_UP, false, true);
    }

    public static String report(List<ServerProblem> problems) {
        return problems.stream()
                .map(problem -> problem.setting + ": " + problem.message)
                .collect(Collectors.joining("\n"));
    }
}
