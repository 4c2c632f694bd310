package dev.millrace.cli.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.elasticsearch.SearchReply;
import dev.millrace.elasticsearch.SearchTls;
import dev.millrace.elasticsearch.SearchTransport;
import dev.millrace.source.api.RereadPlan;
import dev.millrace.source.api.SourceProgress;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Kafka Connect's REST API. Each call waits out a rebalance, and throws {@link CommandException} if it is refused. */
public final class ConnectClient implements AutoCloseable {
    private static final Duration REBALANCE = Duration.ofMinutes(1);

    private final URI address;
    private final String url;
    private final TrustedFiles trusted;
    private SearchTransport client;
    /** Set once the address has turned out to be the owner's run. No later request goes to any other server. */
    private @Nullable RunAccess run;

    /** An entry of the offsets API. A null offset removes the partition's. */
    public record Offset(Map<String, ?> partition, @Nullable Map<String, ?> offset) {}

    ConnectClient(SearchConnection connection, TrustedFiles trusted) {
        this.trusted = trusted;
        address = connection.urls().get(0);
        url = address.toString();
        client = new SearchTransport(connection);
    }

    /** A worker that asks for no credentials. */
    public static ConnectClient at(String url) {
        return ConnectOptions.open(Map.of(SearchConnection.URL, url));
    }

    public String url() {
        return url;
    }

    /** How to log in to the servers, if they are those of this user's {@code millrace run}. */
    public synchronized Optional<RunAccess> ownRun() {
        require(send("GET", "/connectors", Map.of(), null));
        return Optional.ofNullable(run);
    }

    /** All connectors, by name. */
    public synchronized List<ConnectorSpec> connectors() {
        List<ConnectorSpec> all = new ArrayList<>();
        require(send("GET", "/connectors", Map.of("expand", "info"), null))
                .forEachEntry((name, connector) -> all.add(fetched(name, connector.at("/info/config"))));
        all.sort(Comparator.comparing(ConnectorSpec::name));
        return all;
    }

    public synchronized Optional<ConnectorSpec> connector(String name) {
        return find(name, "config").map(config -> fetched(name, config));
    }

    /** Creates the connector, or replaces its settings, which restarts its tasks. */
    public void put(ConnectorSpec connector) {
        call("PUT", connector.settings(), connector.name(), "config");
    }

    /** Creates the connector without starting it, so that its offsets can be set. */
    public void createStopped(ConnectorSpec connector) {
        call("POST", Map.of("name", connector.name(), "config", connector.settings(), "initial_state", "STOPPED"));
    }

    /** Its offsets stay. A connector that is gone already is no failure. */
    public void delete(String name) {
        SearchReply reply = send("DELETE", path(name), Map.of(), null);
        if (reply.status() != 404) {
            require(reply);
        }
    }

    public ConnectorState state(String name) {
        return find(name, "status").map(ConnectorState::of).orElse(ConnectorState.UNKNOWN);
    }

    /** As {@link #state}, and a failed connector or task is a {@link CommandException}. */
    public ConnectorState healthyState(String name) {
        ConnectorState state = state(name);
        state.error().ifPresent(reason -> {
            throw new CommandException(name + " failed: " + reason);
        });
        return state;
    }

    /** The committed offsets: an array of objects with {@code partition} and {@code offset}. */
    public JsonNode offsets(String name) {
        return call("GET", null, name, "offsets").path("offsets");
    }

    public SourceProgress progress(ConnectorSpec source) {
        return new SourceProgress(offsets(source.name()), source::text, source.role() == ConnectorKind.BINLOG_SOURCE);
    }

    /** Fetches the connector's settings again, since a re-read changes them. */
    public ConnectorSpec current(ConnectorSpec connector) {
        return connector(connector.name()).orElse(connector);
    }

    /** Has a source send rows again. Its task restarts, and the new run outranks the versions of edited documents. */
    public void reread(ConnectorSpec source, RereadPlan plan, Duration patience) {
        String name = source.name();
        if (!source.polls()) {
            // Only these settings are sent, so the others keep their placeholders for secrets.
            call("PATCH", plan.settings(), name, "config");
            return;
        }
        stop(name);
        try {
            alterOffsets(
                    name,
                    plan.partitions(source.text("topic.prefix")).stream()
                            .map(partition -> new Offset(partition, null))
                            .toList());
        } finally {
            resume(name);
        }
        if (!Waiting.upTo(patience, () -> healthyState(name).isRunning())) {
            throw new CommandException(name + " does not start again. See the worker's log.");
        }
    }

    /** The topics that it has used; none if the worker does not track them. */
    public List<String> topics(String name) {
        return send("GET", path(name, "topics"), Map.of(), null)
                .body()
                .path(name)
                .path("topics")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    /** The worker's own validation: an array of objects with {@code definition} and {@code value}. */
    public JsonNode validate(ConnectorSpec connector) {
        String path = SearchClient.path("connector-plugins", connector.className(), "config", "validate");
        return require(send("PUT", path, Map.of(), connector.settings())).path("configs");
    }

    /** Any other request under {@code /connectors}, as in {@code call("PUT", null, name, "stop")}. */
    public JsonNode call(String method, @Nullable Object body, String... segments) {
        return require(send(method, path(segments), Map.of(), body));
    }

    /** Returns once its tasks have committed their offsets and gone. */
    public void stop(String name) {
        call("PUT", null, name, "stop");
        boolean stopped = Waiting.upTo(REBALANCE, () -> {
            ConnectorState state = state(name);
            return state.isStopped()
                    || (state.error().isPresent() && state.tasks().isEmpty());
        });
        if (!stopped) {
            throw new CommandException(name + " does not stop. See the worker's log.");
        }
    }

    public void resume(String name) {
        call("PUT", null, name, "resume");
    }

    /** For a stopped connector. */
    public void alterOffsets(String name, List<Offset> offsets) {
        if (!offsets.isEmpty()) {
            call("PATCH", Map.of("offsets", offsets), name, "offsets");
        }
    }

    /** Only the owner can edit the connectors of a run, so those are trusted. */
    private ConnectorSpec fetched(String name, JsonNode config) {
        ConnectorSpec connector = new ConnectorSpec(name, ConnectorFiles.settings(config));
        return run != null
                ? connector
                : new ConnectorSpec(name, connector.settings(), List.of(), trusted.distrustOf(connector));
    }

    private Optional<JsonNode> find(String name, String part) {
        SearchReply reply = send("GET", path(name, part), Map.of(), null);
        return reply.status() == 404 && reply.body().has("error_code") ? Optional.empty() : Optional.of(require(reply));
    }

    private static String path(String... segments) {
        return "/connectors" + SearchClient.path(segments);
    }

    private synchronized SearchReply send(
            String method, String path, Map<String, String> parameters, @Nullable Object body) {
        long deadline = System.nanoTime() + REBALANCE.toNanos();
        try {
            SearchReply reply = client.send(method, path, parameters, body);
            JsonNode folder = reply.body().path(RunAccess.FOLDER_FIELD);
            if (run == null && reply.status() == 401 && folder.isTextual() && isLoopback()) {
                logIn(RunAccess.read(folder.asText(), address.getPort() < 0 ? 80 : address.getPort()));
                reply = client.send(method, path, parameters, body);
            }
            while (isBusy(reply) && System.nanoTime() - deadline < 0) {
                Waiting.pause(Duration.ofMillis(200));
                reply = client.send(method, path, parameters, body);
            }
            return reply;
        } catch (IOException e) {
            if (run != null) {
                // A run that has been restarted has a new key and address, which the next request needs.
                logIn(RunAccess.read(run.folder().toString(), run.port()));
            }
            String remedy = run == null && SearchTls.isDistrust(e)
                    ? "Give its authority's certificate with --connect-truststore."
                    : "Check the address, and that the worker runs.";
            throw new CommandException(
                    "Cannot reach Connect at " + url + " (" + CommandException.describe(e) + "). " + remedy, e);
        }
    }

    private boolean isLoopback() {
        return address.getRawAuthority().matches("(?i)(localhost|127\\.0\\.0\\.1)(:\\d+)?");
    }

    private void logIn(RunAccess access) {
        SearchTransport next = new SearchTransport(ConnectOptions.connectionTo(access));
        client.close();
        client = next;
        run = access;
    }

    private static boolean isBusy(SearchReply reply) {
        String message = reply.body().path("message").asText();
        return (reply.status() == 409 && !message.contains("already exists"))
                || (reply.status() == 500 && message.matches("(?s).*(rebalance|timed out|forward|zombie).*"));
    }

    private JsonNode require(SearchReply reply) {
        JsonNode body = reply.body();
        if (body.has(RunAccess.FOLDER_FIELD)) {
            throw new CommandException(
                    url + " is a millrace run. Give this command on its machine, as the user who started it,"
                            + " with the address that it printed.");
        } else if (reply.status() == 401 || reply.status() == 403) {
            throw new CommandException("Connect at " + url + " refuses access (HTTP " + reply.status()
                    + "). Give --connect-user, with the password in " + ConnectOptions.PASSWORD + ".");
        } else if (body.has("error_code")) {
            throw new CommandException(
                    "Connect refused: " + body.path("message").asText());
        } else if (!reply.ok() || (reply.status() == 200 && body.isMissingNode())) {
            throw new CommandException(url + " does not answer as Kafka Connect does (HTTP " + reply.status()
                    + "). Give the address of a worker's REST API, such as http://localhost:8083.");
        }
        return body;
    }

    @Override
    public synchronized void close() {
        client.close();
    }
}
