package dev.millrace.cli.run;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** The only interface that a run listens on. */
final class Loopback {
    static final String HOST = "127.0.0.1";

    private Loopback() {}

    /** {@code host:port}, of a port that is free now. */
    static String freeAddress() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(HOST))) {
            return HOST + ":" + socket.getLocalPort();
        }
    }
}
