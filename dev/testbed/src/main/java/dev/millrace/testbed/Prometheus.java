package dev.millrace.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Debian's Prometheus. It is always a plain process, since what it scrapes listens on this machine's loopback. */
public final class Prometheus extends Server {
    /** This is also the time that a scrape may take, so less would fail on a busy machine. */
    private static final String SCRAPE_INTERVAL = "3s";

    private final JsonClient client;
    private final Instant started = Instant.now();

    private Prometheus(LocalProcess process, int port) {
        super(process, port);
        client = new JsonClient("http://" + host() + ":" + port + "/api/v1/", HttpClient.newBuilder(), Map.of());
    }

    /** {@code rules} is the text of a rule file. */
    public static Prometheus start(String rules, int... scrapedPorts) {
        Scratch scratch = new Scratch("prometheus");
        List<String> targets = IntStream.of(scrapedPorts)
                .mapToObj(port -> Machine.LOOPBACK + ":" + port)
                .toList();
        Path settings = scratch.write("prometheus.yaml", """
                global: {scrape_interval: %s, evaluation_interval: 1s}
                rule_files: [%s]
                scrape_configs: [{job_name: testbed, static_configs: [{targets: %s}]}]
                """.formatted(
                        SCRAPE_INTERVAL, scratch.write("rules.yaml", rules).getFileName(), Json.write(targets)));
        int port = Machine.freePort();
        Prometheus prometheus = new Prometheus(
                new LocalProcess(
                        scratch,
                        Map.of(),
                        program("prometheus"),
                        "--config.file=" + settings,
                        "--storage.tsdb.path=" + scratch.folder().resolve("data"),
                        "--web.listen-address=" + Machine.LOOPBACK + ":" + port),
                port);
        prometheus.restart();
        return prometheus;
    }

    /** Returns what {@code promtool} says of a rule file, and throws if it finds a fault. */
    public static String checkRules(Path file) {
        return new Command(program("promtool"), "check", "rules", "--lint-fatal", file).run();
    }

    /** The series that a query gives now. */
    public List<JsonNode> query(String query) {
        return get("query?query=" + URLEncoder.encode(query, UTF_8))
                .path("result")
                .valueStream()
                .toList();
    }

    /** The values that a graph of the query shows, from this server's start until now. */
    public List<String> graph(String query) {
        String range = "&step=1&start=" + started + "&end=" + Instant.now();
        return get("query_range?query=" + URLEncoder.encode(query, UTF_8) + range).findValues("values").stream()
                .flatMap(JsonNode::valueStream)
                .map(point -> point.path(1).asText())
                .toList();
    }

    /** The alerts that fire now, each with its {@code labels} and {@code annotations}. */
    public List<JsonNode> firing() {
        return get("alerts")
                .path("alerts")
                .valueStream()
                .filter(alert -> alert.path("state").asText().equals("firing"))
                .toList();
    }

    @Override
    void probe() {
        query("up");
    }

    private JsonNode get(String path) {
        JsonNode reply = client.send("GET", path, "");
        if (!reply.path("status").asText().equals("success")) {
            throw new TestbedException("Prometheus refused " + path + ": " + reply);
        }
        return reply.path("data");
    }

    private static Path program(String name) {
        return DebianPackages.unpack("trixie", "2.53", "prometheus", "promtool").resolve("bin/" + name);
    }
}
