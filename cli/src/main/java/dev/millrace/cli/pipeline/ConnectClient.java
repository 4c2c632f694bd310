package dev.millrace.cli.pipeline;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.console.CommandException;
import dev.millrace.cli.pipeline.ConnectHttp.Response;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchTls;
import dev.millrace.source.api.RereadPlan;
import dev.millrace.source.api.SourceProgress;
import java.io.IOException;
import java.net.URL;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Kafka Connect's REST API. Each call waits out a rebalance, and throws {@link CommandException} if it is refused. */
public final class ConnectClient {
    private static final Duration REBALANCE = Duration.ofMinutes(1);
    private static final Duration REMOVAL = Duration.ofMinutes(2);

    private final URL url;
    private final TrustedFiles trusted;
    private ConnectHttp http;
    /** This is set once the address turns out to be the user's own run. No later request goes to any other server. */
    private @Nullable RunAccess run;

    /** An entry of the offsets API, whose parts are maps or JSON objects. A null offset removes the stored one. */
    public record Offset(Object partition, @Nullable Object offset) {}

    ConnectClient(ConnectHttp http, TrustedFiles trusted) {
        this.http = http;
        this.trusted = trusted;
        url = http.url();
    }

    /** Returns a client for a worker that asks for no credentials. */
    public static ConnectClient at(String url) {
        return new ConnectClient(new ConnectHttp(url, "", "", "", ""), new TrustedFiles(List.of()));
    }

    public String url() {
        return url.toString();
    }

    /** The user's own {@code millrace run}, if an earlier request has found one at this address. */
    public synchronized Optional<RunAccess> ownRun() {
        return Optional.ofNullable(run);
    }

    /** All connectors, sorted by name. */
    public List<ConnectorSpec> connectors() {
        return require(send("GET", "/connectors?expand=info", null))
                .propertyStream()
                .map(connector ->
                        fetched(connector.getKey(), connector.getValue().at("/info/config")))
                .sorted(Comparator.comparing(ConnectorSpec::name))
                .toList();
    }

    public Optional<ConnectorSpec> connector(String name) {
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

    /** Deletes the connector if it exists, and waits until Connect has forgotten its state. Its offsets stay. */
    public void delete(String name) {
        Response response = send("DELETE", path(name), null);
        if (response.status() != 404) {
            require(response);
        }
        await(REMOVAL, () -> state(name).equals(ConnectorState.UNKNOWN), name + " does not stop.");
    }

    /** Stops the connector, and waits until its tasks have committed their offsets and gone. */
    public void stop(String name) {
        call("PUT", null, name, "stop");
        await(REBALANCE, () -> state(name).hasEnded(), name + " does not stop.");
    }

    public void resume(String name) {
        call("PUT", null, name, "resume");
    }

    /** Returns once each task has been started anew. */
    public void restartTasks(String name) {
        for (int task = 0; task < state(name).tasks().size(); task++) {
            call("POST", null, name, "tasks", Integer.toString(task), "restart");
        }
    }

    public ConnectorState state(String name) {
        return find(name, "status").map(ConnectorState::of).orElse(ConnectorState.UNKNOWN);
    }

    /** Returns the state, and throws if the connector or a task has failed. */
    public ConnectorState healthyState(String name) {
        ConnectorState state = state(name);
        if (state.error().isPresent()) {
            throw new CommandException(name + " failed: " + state.error().get());
        }
        return state;
    }

    /** The committed offsets: an array of objects with {@code partition} and {@code offset}. */
    public JsonNode offsets(String name) {
        return call("GET", null, name, "offsets").path("offsets");
    }

    /** The connector must be stopped. */
    public void alterOffsets(String name, List<Offset> offsets) {
        if (!offsets.isEmpty()) {
            call("PATCH", Map.of("offsets", offsets), name, "offsets");
        }
    }

    public void deleteOffsets(String name) {
        call("DELETE", null, name, "offsets");
    }

    public SourceProgress progress(ConnectorSpec source) {
        return new SourceProgress(offsets(source.name()), source::text, source.kind() == ConnectorKind.BINLOG_SOURCE);
    }

    /** Fetches the source's settings again too, since a re-read changes them. */
    public SourceProgress latestProgress(ConnectorSpec source) {
        return progress(connector(source.name()).orElse(source));
    }

    /** Has a source send rows again. Its task restarts, and the new run outranks the versions of edited documents. */
    public void reread(ConnectorSpec source, RereadPlan plan, Duration patience) {
        String name = source.name();
        if (!source.polls()) {
            patch(name, plan.settings());
            return;
        }
        List<Offset> removals = plan.partitions(source.text("topic.prefix")).stream()
                .map(partition -> new Offset(partition, null))
                .toList();
        stop(name);
        try {
            alterOffsets(name, removals);
        } finally {
            resume(name);
        }
        await(patience, () -> healthyState(name).isRunning(), name + " does not start again.");
    }

    /** The other settings stay as Connect has them, with their placeholders for secrets. */
    public void patch(String name, Map<String, String> changes) {
        Response response = send("PATCH", path(name, "config"), changes);
        if (response.status() != 405) {
            require(response);
            return;
        }
        // Connect takes a patch only from 3.8 on.
        Map<String, Object> settings = new LinkedHashMap<>();
        call("GET", null, name, "config").forEachEntry(settings::put);
        settings.putAll(changes);
        call("PUT", settings, name, "config");
    }

    /** One setting of the connector's tasks, or "" if they lack it or there are none. */
    public String taskSetting(String name, String setting) {
        return find(name, "tasks")
                .map(tasks -> tasks.path(0).path("config").path(setting).asText())
                .orElse("");
    }

    /** The id of the worker's Kafka cluster, or "" if it does not tell. */
    public String kafkaClusterId() {
        return send("GET", "/", null).body().path("kafka_cluster_id").asText();
    }

    /** The topics that the connector has used, or none if the worker does not track them. */
    public List<String> topics(String name) {
        return texts(send("GET", path(name, "topics"), null).body().path(name).path("topics"));
    }

    /** Has the worker validate the settings. Returns the errors, if any, of each setting that it knows. */
    public Map<String, List<String>> validate(ConnectorSpec connector) {
        String path = SearchClient.path("connector-plugins", connector.className(), "config", "validate");
        Map<String, List<String>> errors = new LinkedHashMap<>();
        for (JsonNode setting : require(send("PUT", path, connector.settings())).path("configs")) {
            errors.computeIfAbsent(setting.at("/value/name").asText(), unused -> new ArrayList<>())
                    .addAll(texts(setting.at("/value/errors")));
        }
        return errors;
    }

    /** Waits until the worker has brought a condition about, and otherwise throws with the complaint. */
    public static void await(Duration limit, BooleanSupplier condition, String complaint) {
        if (!Waiting.upTo(limit, condition)) {
            throw new CommandException(complaint + " See the worker's log.");
        }
    }

    /** The connectors of a {@code millrace run} are trusted, since only its owner can edit them. */
    private ConnectorSpec fetched(String name, JsonNode config) {
        ConnectorSpec connector = new ConnectorSpec(name, ConnectorFiles.settings(config));
        return ownRun().isPresent()
                ? connector
                : new ConnectorSpec(name, connector.settings(), List.of(), trusted.distrustOf(connector));
    }

    private Optional<JsonNode> find(String name, String part) {
        Response response = send("GET", path(name, part), null);
        boolean absent = response.status() == 404 && response.body().has("error_code");
        return absent ? Optional.empty() : Optional.of(require(response));
    }

    private JsonNode call(String method, @Nullable Object body, String... segments) {
        return require(send(method, path(segments), body));
    }

    private static String path(String... segments) {
        return "/connectors" + SearchClient.path(segments);
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    private synchronized Response send(String method, String path, @Nullable Object body) {
        long began = System.nanoTime();
        boolean mayBeRun = run == null && url.getHost().matches("(?i)localhost|127\\.0\\.0\\.1");
        int port = url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
        // Each command begins with a request that has no body, so by now it has logged in to a run that is up.
        if (mayBeRun && body != null) {
            RunAccess.requireUnclaimed(port);
        }
        try {
            Response response = http.send(method, path, body);
            JsonNode folder = response.body().path(RunAccess.FOLDER_FIELD);
            if (mayBeRun && response.status() == 401 && folder.isTextual()) {
                logIn(RunAccess.read(folder.asText(), port));
                response = http.send(method, path, body);
            }
            while (isBusy(response) && Waiting.since(began).compareTo(REBALANCE) < 0) {
                Waiting.pause(Duration.ofMillis(200));
                response = http.send(method, path, body);
            }
            return response;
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

    private void logIn(RunAccess access) {
        String identity = access.identity().toString();
        http = new ConnectHttp(access.connectUrl(), "", identity, identity, "");
        run = access;
    }

    private static boolean isBusy(Response response) {
        String message = response.body().path("message").asText();
        return (response.status() == 409 && !message.contains("already exists"))
                || (response.status() == 500 && message.matches("(?s).*(rebalance|timed out|forward|zombie).*"));
    }

    private JsonNode require(Response response) {
        JsonNode body = response.body();
        if (body.has(RunAccess.FOLDER_FIELD)) {
            throw new CommandException(
                    url + " is a millrace run. Give this command on its machine, as the user who started it,"
                            + " with the address that it printed.");
        } else if (response.status() == 401 || response.status() == 403) {
            throw new CommandException("Connect at " + url + " refuses access (HTTP " + response.status()
                    + "). Give --connect-user, with the password in " + ConnectOptions.PASSWORD + ".");
        } else if (body.has("error_code")) {
            throw new CommandException(
                    "Connect refused: " + body.path("message").asText());
        } else if (response.status() / 100 != 2 || (response.status() == 200 && body.isMissingNode())) {
            throw new CommandException(url + " does not answer as Kafka Connect does (HTTP " + response.status()
                    + "). Give the address of a worker's REST API, such as http://localhost:8083.");
        }
        return body;
    }
}
