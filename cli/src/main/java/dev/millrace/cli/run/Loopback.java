package dev.millrace.cli.run;

import dev.millrace.cli.console.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** The only interface that a run listens on. */
final class Loopback {
    private static final String HOST = "127.0.0.1";

    private Loopback() {}

    /** {@code host:port}, of a port that is free now. 0 stands for any. */
    static String address(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getByName(HOST))) {
            return HOST + ":" + socket.getLocalPort();
        } catch (IOException | IllegalArgumentException e) {
            throw new Failure(
                    "Cannot listen on port " + port + " (" + e.getMessage() + "). Give another --port, or 0 for any.",
                    e);
        }
    }
}
