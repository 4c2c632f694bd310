package dev.millrace.cli;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** The command's zip, as a user unpacks it. */
public final class Unzipped {
    private Unzipped() {}

    /** Returns the folder that holds {@code bin/millrace}. */
    public static Path into(Path folder) throws IOException {
        Path archive = Path.of(System.getProperty("cli.zip"));
        try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("enablePosixFileAttributes", true));
                Stream<Path> entries = Files.walk(zip.getPath("millrace-cli"))) {
            for (Path entry : entries.filter(path -> Files.isRegularFile(path, NOFOLLOW_LINKS))
                    .toList()) {
                Path file = folder.resolve(entry.toString());
                Files.createDirectories(file.getParent());
                Files.setPosixFilePermissions(Files.copy(entry, file), Files.getPosixFilePermissions(entry));
            }
        }
        return folder.resolve("millrace-cli");
    }
}
