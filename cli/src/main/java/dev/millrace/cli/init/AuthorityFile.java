package dev.millrace.cli.init;

import dev.millrace.cli.console.CommandException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The file of the authority that has signed a server's certificate. */
final class AuthorityFile {
    private AuthorityFile() {}

    /** The path is absolute, so that the connector files work from any folder. */
    static String setting(Path file, String option) {
        if (!Files.isRegularFile(file) || !Files.isReadable(file)) {
            throw new CommandException("Cannot read " + file + ". Give " + option + " the authority's PEM file.");
        }
        return file.toAbsolutePath().normalize().toString();
    }
}
