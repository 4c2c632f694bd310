package dev.millrace.cli.run;

import com.sun.net.httpserver.HttpServer;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.RunAccess;
import dev.millrace.core.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Executors;

/**
 * The port that a run is known by. It answers every request with 401 and the folder of the run's key, so that the owner's
 * commands find that key from any working directory.
 */
final class PublicPort implements AutoCloseable {
    /** The only interface that a run listens on. */
    private static final String HOST = "127.0.0.1";

    private final HttpServer server;

    /** Takes the port, or any for 0. Requests wait until {@link #pointTo}. */
    PublicPort(int port) {
        try {
            server = HttpServer.create(new InetSocketAddress(HOST, port), 0);
        } catch (IOException | IllegalArgumentException e) {
            throw new CommandException(
                    "Cannot listen on port " + port + " (" + e.getMessage() + "). Give another --port, or 0 for any.",
                    e);
        }
    }

    /** Returns {@code host:port} with a port that is free now, for one of the run's other servers. */
    static String freeAddress() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getByName(HOST))) {
            return HOST + ":" + socket.getLocalPort();
        }
    }

    int number() {
        return server.getAddress().getPort();
    }

    String url() {
        return "http://" + HOST + ":" + number();
    }

    void pointTo(Path folder) throws IOException {
        String message = "Only the user who started this millrace run may use it. That user's millrace commands log in"
                + " by themselves. For curl, leave out http:// and add -K " + folder.resolve("curlrc");
        byte[] body = Json.MAPPER.writeValueAsBytes(
                Map.of("error_code", 401, "message", message, RunAccess.FOLDER_FIELD, folder.toString()));
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(401, body.length);
                exchange.getResponseBody().write(body);
            }
        });
        // On the server's one thread, a client that never ends its request would hold up all others.
        server.setExecutor(Executors.newCachedThreadPool());
        server.start();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
