package dev.millrace.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.millrace.cli.Cli;
import dev.millrace.cli.MockServer;
import dev.millrace.testbed.Certificates;
import dev.millrace.testbed.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.kafka.connect.storage.StringConverter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** One mock server plays both a Connect worker whose connectors someone has edited and the host that they name. */
@Isolated("A test sets user.home.")
class FetchedSecretsTest {
    private static final String SECRET = "hunter2";

    private final Map<String, String> source = new ConcurrentHashMap<>();
    private final Map<String, String> sink = new ConcurrentHashMap<>();
    private final Queue<String> requests = new ConcurrentLinkedQueue<>();
    private volatile String claimedRun = "";
    private MockServer server;
    private String url;
    private Path secrets;

    @TempDir
    Path home;

    /** Stands for a plugin that the command does not ship. */
    public static final class OtherConverter extends StringConverter {}

    @BeforeEach
    void start() throws IOException {
        server = new MockServer(this::answer);
        url = server.url();
        secrets = Files.writeString(home.resolve("secrets.properties"), "token=" + SECRET);
        sink.putAll(Map.of("connector.class", "ElasticsearchSink", "topics", "a.b.c", "connection.url", url));
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"verify", "repair", "reindex", "check"})
    void noCommandFillsInAFetchedPlaceholder(String command) {
        sink.put("connection.bearer.token", placeholder());
        Cli run = run(command);
        assertThat(run.out() + run.err()).contains("connection.bearer.token", "--trust");
        assertThat(requests).noneMatch(request -> request.contains(SECRET));
    }

    @Test
    void statusShowsAnUntrustedConnectorWithTheRemedy() {
        source.putAll(Map.of("connector.class", "MySqlSource", "topic.prefix", placeholder()));
        assertThat(run("status").out()).contains("source", "sink", "--trust");
    }

    @ParameterizedTest
    @CsvSource({
        "config.providers, my.files",
        "transforms.t.config.providers, my.files",
        "elastic.https.ssl.keystore.location, client.pem",
        "database.ssl.keystore, client.p12",
        "connection.aws.region, eu-west-1",
        "database.aws.region, eu-west-1"
    })
    void otherWaysToLocalSecretsNeedTrustToo(String setting, String value) {
        sink.put(setting, value);
        assertThat(run("verify").expect(2).err()).contains(setting, "--trust");
    }

    @Test
    void otherPeoplesPluginsNeedTrust() {
        source.putAll(Map.of(
                "connector.class",
                "MySqlSource",
                "topic.prefix",
                "a",
                "key.converter",
                OtherConverter.class.getName()));
        assertThat(run("verify").expect(2).err()).contains("OtherConverter", "--trust");
    }

    @Test
    void aLocalFileVouchesOnlyForTheSettingsThatItHas() throws IOException {
        sink.put("connection.bearer.token", placeholder());
        Path file = Files.writeString(home.resolve("sink.json"), Json.write(sink));

        sink.put("connection.url", url + "/elsewhere");
        assertThat(run("reindex", "--trust", file).expect(2).err()).contains("differs", "connection.url");
        sink.put("connection.url", url);
        sink.put("reread.id", placeholder());
        assertThat(run("reindex", "--trust", file).expect(2).err()).contains("differs", "reread.id");
        assertThat(requests).noneMatch(request -> request.contains(SECRET));

        sink.putAll(Map.of("reread.id", "repair-1", "tasks.max", "2"));
        run("reindex", "--trust", file, "--index", "old");
        assertThat(requests).contains("/old Bearer " + SECRET);
    }

    @Test
    void aServerThatClaimsToBeTheOwnersRunGetsNothing() throws IOException {
        Path access = Files.createDirectory(
                home.resolve("access"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Files.copy(Certificates.pem(), access.resolve("identity.pem"));
        Path addresses = Files.writeString(access.resolve("run.properties"), "port=1");
        claimedRun = access.toString();
        assertThat(run("status").expect(2).err()).contains("another port");

        Files.writeString(addresses, "port=" + server.port());
        Files.setPosixFilePermissions(access, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThat(run("status").expect(2).err()).contains("only for the user who started it");
        assertThat(requests).hasSize(2).allMatch(request -> request.endsWith(" null"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"apply", "check"})
    void noFileGoesToWhoeverHoldsThePortOfTheOwnersRun(String command) throws IOException {
        sink.put("connection.bearer.token", SECRET);
        Path file = Files.writeString(home.resolve("new.json"), Json.write(sink));
        Path claim = home.resolve(".millrace-run-" + server.port());
        Files.createSymbolicLink(claim, Files.createDirectory(home.resolve("access")));
        String realHome = System.setProperty("user.home", home.toString());
        try {
            Cli refused = command.equals("apply") ? run(command, "--dry-run", file) : run(command, file);
            assertThat(requests).noneMatch(request -> request.contains("validate"));
            assertThat(refused.out() + refused.err()).contains("Start the run", claim.toString());

            Files.delete(claim);
            run("apply", "--dry-run", file).expect(0);
        } finally {
            System.setProperty("user.home", realHome);
        }
    }

    private String placeholder() {
        return "${file:" + secrets + ":token}";
    }

    private Cli run(String command, Object... options) {
        return Cli.run(Stream.concat(Stream.of(command, "--connect", url), Stream.of(options))
                .toArray());
    }

    private void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        requests.add(path + " " + exchange.getRequestHeaders().getFirst("Authorization"));
        Map<String, Object> answer = new HashMap<>();
        if (!claimedRun.isEmpty()) {
            answer.put("millrace_access", claimedRun);
        } else if (path.equals("/connectors")) {
            answer.put("sink", Map.of("info", Map.of("config", sink)));
            if (!source.isEmpty()) {
                answer.put("source", Map.of("info", Map.of("config", source)));
            }
        }
        byte[] body = Json.write(answer).getBytes(UTF_8);
        exchange.sendResponseHeaders(claimedRun.isEmpty() ? 200 : 401, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
