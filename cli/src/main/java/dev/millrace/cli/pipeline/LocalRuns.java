package dev.millrace.cli.pipeline;

import dev.millrace.cli.console.CommandException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Finds the user's own {@code millrace run}, so that a command needs no address. */
final class LocalRuns {
    private static final int CONNECT_MILLIS = 500;

    private LocalRuns() {}

    /** The address of the run whose state is in the working folder's usual place, or else of the user's only run. */
    static Optional<String> address(Path workingFolder, Path home) {
        Optional<String> here =
                addressIn(workingFolder.resolve(RunAccess.USUAL_STATE).resolve(RunAccess.FOLDER));
        if (here.isPresent()) {
            return here;
        }
        List<String> others = RunAccess.claimsIn(home).stream()
                .flatMap(folder -> addressIn(folder).stream())
                .distinct()
                .sorted()
                .toList();
        if (others.size() > 1) {
            throw new CommandException(
                    "You have several runs. Name one with --connect: " + String.join(", ", others) + ".");
        }
        return others.stream().findFirst();
    }

    /** A state folder outlives its run, so it counts only while the worker that it names is listening. */
    private static Optional<String> addressIn(Path folder) {
        try (Socket socket = new Socket()) {
            RunAccess run = RunAccess.read(folder);
            socket.connect(
                    new InetSocketAddress(
                            InetAddress.getLoopbackAddress(),
                            URI.create(run.connectUrl()).getPort()),
                    CONNECT_MILLIS);
            return Optional.of("http://127.0.0.1:" + run.port());
        } catch (IOException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
