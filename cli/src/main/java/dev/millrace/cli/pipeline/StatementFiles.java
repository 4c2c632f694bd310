package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Reads the statements that a connector file keeps in {@code .sql} files. Connect only ever gets their text. */
final class StatementFiles {
    private static final Pattern SETTING = Pattern.compile("documents\\.[^.]+\\.sql");
    private static final Pattern FILE_NAME = Pattern.compile("(?i)\\P{Cntrl}*\\.sql");

    /** A statement may end in {@code .sql} too, as one that selects from a table of that name does. */
    private static final Pattern START_OF_SQL = Pattern.compile("(?i)(select|with)[\\s*(`]|[(#]|--|/\\*");

    private StatementFiles() {}

    /** Returns the statement if the value names a file, and any other value as it is. */
    static String resolve(Path connectorFile, String setting, String value) {
        String name = value.strip();
        if (!SETTING.matcher(setting).matches()
                || !FILE_NAME.matcher(name).matches()
                || START_OF_SQL.matcher(name).lookingAt()) {
            return value;
        }
        Path file = connectorFile.resolveSibling(name.replace('\\', '/'));
        String names = connectorFile + ": " + setting + " names " + file;
        if (!Files.isRegularFile(file)) {
            throw new CommandException(
                    names + ", but there is no such file. Give its path from the connector file's folder.");
        }
        String statement = TextFile.read(file).strip();
        if (statement.isEmpty()) {
            throw new CommandException(names + ", which is empty. Write a SELECT into it.");
        } else if (statement.indexOf('\uFFFD') >= 0) {
            throw new CommandException(names + ", which is not in UTF-8. Save it in UTF-8.");
        }
        return statement;
    }
}
