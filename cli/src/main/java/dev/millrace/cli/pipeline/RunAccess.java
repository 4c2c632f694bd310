package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Utils;

/**
 * How the owner of a {@code millrace run} logs in to it. The run's servers and clients all hold one key, and trust only
 * its certificate. TLS never sends the key, so a process that lacks it cannot pass for the run.
 *
 * @param folder holds the key and the addresses, and is open only to the owner
 * @param port the public port that users give to commands, which only answers with that folder's path
 * @param connectUrl the worker's own address
 */
public record RunAccess(Path folder, int port, String connectUrl, String kafka, String controller) {
    /** The field of the port's answer that names the folder. */
    public static final String FOLDER_FIELD = "millrace_access";

    public static final Set<PosixFilePermission> OWNER_ONLY = Set.copyOf(PosixFilePermissions.fromString("rwx------"));
    /** The state folder of a run that is given none. */
    public static final String USUAL_STATE = "millrace-state";

    /** The name of {@link #folder} in a state folder. */
    public static final String FOLDER = "access";

    private static final String CLAIM = ".millrace-run-";
    private static final String ADDRESSES = "run.properties";

    /** Any user's process may have named the folder, so it counts only if this user's run on that port wrote it. */
    static RunAccess read(String named, int port) {
        String notOurs = "Port " + port + " belongs to a millrace run, which is only for the user who started it."
                + " Give this command as that user, on that machine.";
        try {
            RunAccess run = read(Path.of(named));
            if (run.port != port) {
                throw new CommandException(
                        "The server on port " + port + " claims to be a run of yours that has another port."
                                + " Give the address that millrace run printed.");
            }
            return run;
        } catch (IOException | IllegalArgumentException e) {
            throw new CommandException(notOurs, e);
        }
    }

    /** Throws unless the folder is this user's own. */
    static RunAccess read(Path named) throws IOException {
        Path folder = named.toRealPath();
        if (!isOwn(folder) || !Files.getPosixFilePermissions(folder).equals(OWNER_ONLY)) {
            throw new AccessDeniedException(folder.toString());
        }
        Properties addresses = Utils.loadProps(folder.resolve(ADDRESSES).toString());
        return new RunAccess(
                folder,
                Integer.parseInt(addresses.getProperty("port", "")),
                addresses.getProperty("connect", ""),
                addresses.getProperty("kafka", ""),
                addresses.getProperty("controller", ""));
    }

    /** The links that {@link #claimPort} has left in a home folder. */
    static List<Path> claimsIn(Path home) {
        try (Stream<Path> files = Files.list(home)) {
            return files.filter(file -> String.valueOf(file.getFileName()).startsWith(CLAIM))
                    .toList();
        } catch (IOException noHome) {
            return List.of();
        }
    }

    /** Whether the file belongs to this process's user. A new file tells who that is, even for a user without a name. */
    public static boolean isOwn(Path file) throws IOException {
        Path own = Files.createTempFile("millrace-", ".owner");
        try {
            return Files.getOwner(own).equals(Files.getOwner(file));
        } finally {
            Files.delete(own);
        }
    }

    /** Notes in the home folder that the port is this run's. The note outlives the run, but not its state folder. */
    public void claimPort() throws IOException {
        Files.deleteIfExists(claimOn(port));
        Files.createSymbolicLink(claimOn(port), folder);
    }

    /** Any user can take the port of a run that is down, and would then get the passwords in the connector files. */
    static void requireUnclaimed(int port) {
        if (Files.exists(claimOn(port))) {
            throw new CommandException(
                    "Port " + port + " is that of your millrace run, but another program answers there,"
                            + " so no settings were sent. Start the run. If that program is a worker that you trust, delete "
                            + claimOn(port) + ".");
        }
    }

    private static Path claimOn(int port) {
        return Path.of(System.getProperty("user.home"), CLAIM + port);
    }

    public void writeAddresses() throws IOException {
        Files.writeString(
                folder.resolve(ADDRESSES),
                "port=" + port + "\nconnect=" + connectUrl + "\nkafka=" + kafka + "\ncontroller=" + controller + "\n");
    }

    /** The PEM file with the key and its certificate. */
    public Path identity() {
        return folder.resolve("identity.pem");
    }

    /** Whether this address, as a person types it, is the run's broker. */
    public boolean isBroker(String address) {
        return address.replaceFirst("(?i)^localhost:", "127.0.0.1:").equals(kafka);
    }

    public Map<String, String> kafkaClientSettings() {
        return Map.of(
                "security.protocol", "SSL",
                "ssl.keystore.type", "PEM",
                "ssl.keystore.location", identity().toString(),
                "ssl.truststore.type", "PEM",
                "ssl.truststore.location", identity().toString());
    }
}
