package dev.millrace.cli.migrate;

import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectWriter;
import dev.millrace.cli.console.CommandException;
import dev.millrace.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** Writes connector files that only their owner can read, since they hold passwords. */
final class ConnectorFileWriter {
    private static final ObjectWriter PRETTY = Json.MAPPER.writer(new DefaultPrettyPrinter(
            Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER)));

    private ConnectorFileWriter() {}

    /** Writes no file if any of them exists, unless {@code replace} is set. */
    static List<Path> write(Path folder, List<ConnectorDraft> connectors, boolean replace) throws IOException {
        List<Path> files = connectors.stream()
                .map(connector -> folder.resolve(connector.name() + ".json"))
                .toList();
        for (Path file : files) {
            if (!replace && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
                throw new CommandException(
                        file + " exists. Choose another --out or --name, or replace it with --force.");
            }
        }
        if (Files.isRegularFile(folder)) {
            throw new CommandException(folder + " is a file. Give --out a folder.");
        }
        for (int i = 0; i < files.size(); i++) {
            // A temporary file is private from the start, and stays so when it is moved over an existing file.
            Path draft = Files.createTempFile(Files.createDirectories(folder), ".import", ".tmp");
            try {
                Files.writeString(
                        draft, PRETTY.writeValueAsString(connectors.get(i).body()) + "\n");
                Files.move(draft, files.get(i), StandardCopyOption.REPLACE_EXISTING);
            } finally {
                Files.deleteIfExists(draft);
            }
        }
        return files;
    }
}
