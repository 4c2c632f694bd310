package dev.millrace.cli.run;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.RunAccess;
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
    /** The mode bit of folders such as /tmp. */
    private static final int STICKY = 1 << 9;

    private final Path path;
    private final FileChannel lock;

    StateFolder(Path given) throws IOException {
        path = given.toAbsolutePath().normalize();
        if (path.toString().contains(",")) {
            throw new CommandException("Kafka cannot use " + path + ", which has a comma. Give another --state.");
        }
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw new CommandException(path + " is not a folder. Give another --state.");
        }
        // The topics and the log hold rows, and any passwords that the connector files spell out.
        boolean isNew = !Files.exists(path);
        makePrivate(path);
        if (isNew) {
            Files.writeString(path.resolve(".gitignore"), "*\n");
        }
        makePrivate(topics());
        makePrivate(access());
        lock = FileChannel.open(path.resolve("lock"), CREATE, WRITE);
        if (lock.tryLock() == null) {
            lock.close();
            throw new CommandException("Another millrace run uses " + path + ". Stop it, or give another --state.");
        }
    }

    Path topics() {
        return path.resolve("kafka");
    }

    /** The folder with the key and the addresses that the owner's commands log in with. */
    Path access() {
        return path.resolve(RunAccess.FOLDER);
    }

    Path log() {
        return path.resolve("millrace.log");
    }

    /** Sends this process's log to the folder. */
    void startLog() throws IOException {
        RollingFileAppender file = new RollingFileAppender(
                new PatternLayout("%d %-5p %X{connector.context}%m (%c{1})%n"), log().toString());
        file.setMaxFileSize("20MB");
        file.setMaxBackupIndex(2);
        Logger.getRootLogger().addAppender(file);
        Logger.getRootLogger().setLevel(Level.WARN);
        Logger.getLogger("dev.millrace").setLevel(Level.INFO);
    }

    /** Creates the folder, or closes an existing one to all other users. */
    private static void makePrivate(Path folder) throws IOException {
        Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(RunAccess.OWNER_ONLY));
        if (((int) Files.getAttribute(folder, "unix:mode") & STICKY) != 0) {
            throw new CommandException(folder + " is shared by all users. Give a folder inside it as --state.");
        } else if (!RunAccess.isOwn(folder)) {
            throw new CommandException(
                    folder + " belongs to " + Files.getOwner(folder).getName() + ", who could read the rows."
                            + " Make it yours with chown, or give another --state.");
        }
        Files.setPosixFilePermissions(folder, RunAccess.OWNER_ONLY);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
