package dev.millrace.cli.run;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.millrace.cli.console.Failure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;
import org.apache.log4j.PatternLayout;
import org.apache.log4j.RollingFileAppender;

/** Where a run keeps its topics, offsets and log. One process holds it at a time. */
final class StateFolder implements AutoCloseable {
    private final Path path;
    private final FileChannel lock;

    StateFolder(Path given) throws IOException {
        path = given.toAbsolutePath().normalize();
        if (path.toString().contains(",")) {
            throw new Failure("Kafka cannot use " + path + ", which has a comma. Give another --state.");
        }
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw new Failure(path + " is not a folder. Give another --state.");
        }
        // The topics hold rows, and any passwords that the connector files spell out.
        Files.createDirectories(
                topics(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        lock = FileChannel.open(path.resolve("lock"), CREATE, WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new Failure("Another millrace run uses " + path + ". Stop it, or give another --state.");
        }
    }

    Path topics() {
        return path.resolve("kafka");
    }

    Path log() {
        return path.resolve("millrace.log");
    }

    /** Sends this process's log here. */
    void startLog() throws IOException {
        RollingFileAppender file = new RollingFileAppender(
                new PatternLayout("%d %-5p %X{connector.context}%m (%c{1})%n"), log().toString());
        file.setMaxFileSize("20MB");
        file.setMaxBackupIndex(2);
        Logger.getRootLogger().addAppender(file);
        Logger.getRootLogger().setLevel(Level.WARN);
        Logger.getLogger("dev.millrace").setLevel(Level.INFO);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
