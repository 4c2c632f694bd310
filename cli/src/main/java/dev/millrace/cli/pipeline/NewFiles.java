package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;

/** Writes the files that {@code init} and {@code import} make. Only their owner can read them, since some hold passwords. */
public final class NewFiles {
    private NewFiles() {}

    /** Writes each text under its name. If one of the files exists, none is written without {@code replace}. */
    public static List<Path> write(Path folder, Map<String, String> texts, boolean replace) throws IOException {
        List<Path> files = texts.keySet().stream().map(folder::resolve).toList();
        for (Path file : files) {
            if (!replace && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
                throw new CommandException(
                        file + " exists. Choose another --out or --name, or replace it with --force.");
            }
        }
        if (Files.isRegularFile(folder)) {
            throw new CommandException(folder + " is a file. Give --out a folder.");
        }
        for (Map.Entry<String, String> text : texts.entrySet()) {
            // A temporary file is private from the start, and stays so when it is moved over an existing file.
            Path draft = Files.createTempFile(Files.createDirectories(folder), ".millrace", ".tmp");
            try {
                Files.writeString(draft, text.getValue());
                Files.move(draft, folder.resolve(text.getKey()), StandardCopyOption.REPLACE_EXISTING);
            } finally {
                Files.deleteIfExists(draft);
            }
        }
        return files;
    }
}
