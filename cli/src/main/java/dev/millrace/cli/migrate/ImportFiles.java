package dev.millrace.cli.migrate;

import dev.millrace.cli.console.CommandException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.StreamSupport;

/** Finds the old tool's files. */
final class ImportFiles {
    private static final int MAX_PATH = 4096;

    private ImportFiles() {}

    /** Lists the matching files by name, except hidden files and editors' backups. */
    static List<Path> list(Path folder, String glob) {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
            return StreamSupport.stream(files.spliterator(), false)
                    .filter(file -> Files.isRegularFile(file)
                            && !String.valueOf(file.getFileName()).matches("\\..*|.*~"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new CommandException("Cannot list " + folder + ": " + CommandException.describe(e), e);
        }
    }

    /** Finds the file that a setting names. */
    static Path require(ConfigNode path) {
        return require(path.text(), path.position());
    }

    static Path require(String path, FilePosition namedAt) {
        Path config = Path.of(namedAt.file());
        if (path.length() <= MAX_PATH && path.indexOf('\0') < 0) {
            for (Path candidate : candidates(Path.of(path.replace('\\', '/')), config)) {
                if (Files.exists(candidate)) {
                    return candidate.normalize();
                }
            }
        }
        throw namedAt.failure(path + " does not exist. Put a copy of it beside " + config + ".");
    }

    /**
     * The old tool's working folder is not known, and its files may have been copied out of a container. So the search
     * also tries ever shorter ends of the path, beside {@code config} and one folder up.
     */
    private static List<Path> candidates(Path given, Path config) {
        List<Path> paths = new ArrayList<>();
        for (int start = 0; start < given.getNameCount(); start++) {
            Path end = given.subpath(start, given.getNameCount());
            paths.add(config.resolveSibling(".").resolve(end));
            paths.add(config.resolveSibling("..").resolve(end));
        }
        // An absolute path is tried first, and a relative one after the same path beside the config and above it.
        paths.add(given.isAbsolute() ? 0 : 2, given);
        return paths;
    }
}
