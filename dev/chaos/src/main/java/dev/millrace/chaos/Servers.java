package dev.millrace.chaos;

import dev.millrace.testbed.Server;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every server that a campaign has started, so that each is ended and its log kept. Thread-safe. */
final class Servers implements AutoCloseable {
    private final Timeline timeline;
    private final Map<Server, String> logFiles = new LinkedHashMap<>();
    private boolean closed;

    Servers(Timeline timeline) {
        this.timeline = timeline;
    }

    synchronized <S extends Server> S add(String role, S server) {
        logFiles.put(server, role + "-" + server.port() + ".log");
        if (closed) {
            retire(server);
        }
        return server;
    }

    synchronized void retire(Server server) {
        String file = logFiles.remove(server);
        if (file != null) {
            // A server that failed to restart has taken its log along.
            Time.refusal(() -> timeline.keep(file, server.log())).ifPresent(timeline::note);
            server.close();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        List.copyOf(logFiles.keySet()).forEach(this::retire);
    }
}
