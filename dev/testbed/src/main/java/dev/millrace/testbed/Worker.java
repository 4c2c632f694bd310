package dev.millrace.testbed;

import static java.util.Map.entry;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** A stock distributed Connect worker, of its broker's version. */
public final class Worker extends Server {
    private static final String JSON_CONVERTER = "org.apache.kafka.connect.json.JsonConverter";

    private final LocalProcess process;
    private final JsonClient client;

    private Worker(LocalProcess process, int port) {
        super(process, port);
        this.process = process;
        this.client = new JsonClient(url(), HttpClient.newBuilder(), Map.of());
    }

    /** Starts a worker with the packaged plugin. */
    public static Worker start(Broker broker) {
        return start(broker, Project.plugins(), Jvm.LIGHT.with("-XX:+UseSerialGC"), Map.of());
    }

    /** Each worker is a cluster of its own, unless {@code settings} give several the same {@code group.id}. */
    public static Worker start(Broker broker, Path pluginPath, Jvm jvm, Map<String, String> settings) {
        int port = Machine.freePort();
        String group = settings.getOrDefault("group.id", "connect-" + port);
        Map<String, String> all = new HashMap<>(Map.ofEntries(
                entry("bootstrap.servers", broker.address()),
                entry("group.id", group),
                entry("listeners", "http://" + Machine.LOOPBACK + ":" + port),
                entry("plugin.path", pluginPath.toString()),
                entry("plugin.discovery", "service_load"),
                entry("key.converter", JSON_CONVERTER),
                entry("value.converter", JSON_CONVERTER),
                entry("offset.flush.interval.ms", "2000"),
                entry("offset.storage.partitions", "1"),
                entry("status.storage.partitions", "1"),
                entry("scheduled.rebalance.max.delay.ms", "0"),
                entry("consumer.session.timeout.ms", "10000")));
        for (String store : List.of("config", "offset", "status")) {
            all.put(store + ".storage.topic", group + "-" + store);
            all.put(store + ".storage.replication.factor", "1");
        }
        all.putAll(settings);
        KafkaProcess kafka = new KafkaProcess(broker.version(), new Scratch("worker"));
        Worker worker = new Worker(
                kafka.server(jvm, "org.apache.kafka.connect.cli.ConnectDistributed", kafka.writeSettings(all)), port);
        worker.restart();
        return worker;
    }

    public String url() {
        return "http://" + host() + ":" + port();
    }

    public Connector connector(String name) {
        return new Connector(this, name);
    }

    public JsonNode request(String method, String path) {
        return request(method, path, "");
    }

    /** The worker's answer, once no rebalance is in the way. A refusal has an {@code error_code} field. */
    public JsonNode request(String method, String path, String body) {
        AtomicReference<JsonNode> reply = new AtomicReference<>();
        Wait.upTo(Duration.ofMinutes(1)).untilNoProblem(() -> {
            JsonNode answer = client.send(method, path, body);
            reply.set(answer);
            return isBusy(answer) ? Optional.of(method + " " + path + ": " + answer) : Optional.empty();
        });
        return Objects.requireNonNull(reply.get());
    }

    /** Halts the worker where it stands, with SIGSTOP, until {@link #thaw()}. */
    public void freeze() {
        process.signal("STOP");
    }

    public void thaw() {
        process.signal("CONT");
    }

    /** Records the worker with Flight Recorder while {@code work} runs. */
    public <T> T profile(Path recording, Supplier<T> work) {
        Path jcmd = Machine.JAVA_HOME.resolve("bin/jcmd");
        new Command(jcmd, process.pid(), "JFR.start", "name=testbed", "settings=profile").run();
        T result = work.get();
        new Command(jcmd, process.pid(), "JFR.stop", "name=testbed", "filename=\"" + recording.toAbsolutePath() + "\"")
                .run();
        return result;
    }

    private static boolean isBusy(JsonNode answer) {
        int code = answer.path("error_code").asInt();
        return code == 409
                || (code == 500 && answer.path("message").asText().matches("(?s).*(rebalance|timed out|forward).*"));
    }

    @Override
    void probe() {
        JsonNode health = client.send("GET", "/health", "");
        // Connect has that endpoint only from 3.9 on.
        boolean isOldAndUp = health.path("error_code").asInt() == 404
                && client.send("GET", "/connectors", "").isArray();
        if (!isOldAndUp && !health.path("status").asText().equals("healthy")) {
            throw new TestbedException("The worker is not ready: " + health);
        }
    }
}
