package dev.millrace.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.millrace.cli.Cli;
import dev.millrace.cli.MockServer;
import dev.millrace.testbed.Certificates;
import dev.millrace.testbed.Json;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Answers that a healthy worker does not give on demand. */
class ConnectClientTest {
    private final Queue<Map.Entry<Integer, String>> answers = new ConcurrentLinkedQueue<>();
    private final Queue<String> requests = new ConcurrentLinkedQueue<>();
    private MockServer server;
    private String url;

    @BeforeEach
    void start() throws IOException {
        server = new MockServer(this::answer);
        url = server.url();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void logsInEscapesNamesAndWaitsOutARebalance() {
        answers.add(Map.entry(409, "{\"error_code\": 409, \"message\": \"a rebalance is expected\"}"));
        answers.add(Map.entry(500, "{\"error_code\": 500, \"message\": \"a rebalance is expected\"}"));
        answers.add(Map.entry(200, "{\"a\": \"1\"}"));
        ConnectClient connect =
                new ConnectClient(new ConnectHttp(url + "/kc/", "u:p", "", "", ""), new TrustedFiles(List.of()));
        assertThat(connect.connector("a/b ?").orElseThrow().text("a")).isEqualTo("1");
        assertThat(requests).hasSize(3).containsOnly("/kc/connectors/a%2Fb%20%3F/config Basic dTpw");
    }

    @Test
    void trustsOnlyTheAuthorityThatItIsGiven() throws Exception {
        char[] password = Certificates.PASSWORD.toCharArray();
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(
                KeyStore.getInstance(
                        Certificates.pem().resolveSibling("node.p12").toFile(), password),
                password);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        HttpsServer secured = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        secured.setHttpsConfigurator(new HttpsConfigurator(context));
        secured.createContext("/", this::answer);
        secured.start();
        try {
            String address = "https://127.0.0.1:" + secured.getAddress().getPort();
            answers.add(Map.entry(200, "{}"));
            assertThat(Cli.run("status", "--connect", address).expect(2).err()).contains("--connect-truststore");
            Cli.run("status", "--connect", address, "--connect-truststore", Certificates.pem())
                    .expect(0);
        } finally {
            secured.stop(0);
        }
    }

    @Test
    void errorsAreOneLineWithARemedy() {
        answers.add(Map.entry(401, "no"));
        answers.add(Map.entry(200, "<html>"));
        assertThat(Cli.run("status", "--connect", url).expect(2).err())
                .hasLineCount(1)
                .contains("--connect-user");
        assertThat(Cli.run("status", "--connect", url).expect(2).err()).contains("does not answer as Kafka Connect");
        assertThat(Cli.run("status", "--connect", url.replace("//", "//me:hunter2@"))
                        .expect(2)
                        .err())
                .contains("--connect-user")
                .doesNotContain("hunter2");
        assertThat(Cli.run("status", "--connect", url, "--connect-keystore", "none.p12")
                        .expect(2)
                        .err())
                .contains("none.p12", "--connect-keystore");
        assertThat(Cli.run("status", "--connect", "ftp://127.0.0.1").expect(2).err())
                .contains("http://host:port");
        assertThat(Cli.run("status", "--conect", url).expect(2).err()).contains("Possible solutions: --connect");
    }

    @Test
    void aFailureIsItsFirstTellingMessage() {
        String trace = """
                org.apache.kafka.connect.errors.ConnectException: Exiting WorkerSinkTask due to unrecoverable exception.
                \tat a.B.c(B.java:1)
                Caused by: org.apache.kafka.connect.errors.ConnectException: Index a.b: full.
                Free it.
                \tat a.B.c(B.java:2)
                \t... 3 more
                """;
        ConnectorState state = ConnectorState.of(Json.parse(Json.write(Map.of(
                "connector",
                Map.of("state", "RUNNING"),
                "tasks",
                List.of(Map.of("state", "FAILED", "trace", trace))))));

        assertThat(state.summary()).isEqualTo("FAILED");
        assertThat(state.error()).contains("Index a.b: full. Free it.");
    }

    @Test
    void findsTheSourcesOfASinkByTheirTopics() {
        Map<String, String> connectors = Map.of("eu", "MySqlSource", "us", "MySqlPollingSource", "eu2", "MySqlSource");
        StringBuilder all = new StringBuilder("""
                {"sink": {"info": {"config": {"connector.class": "ElasticsearchSink", "topics.regex": "(eu|us)\\\\..*"}}},
                 "routed": {"info": {"config": {"connector.class": "MySqlSource", "topic.prefix": "x", "transforms": "r"}}}
                """);
        connectors.forEach((name, type) -> all.append(
                ", \"%s\": {\"info\": {\"config\": {\"connector.class\": \"%s\", \"topic.prefix\": \"%1$s\"}}}"
                        .formatted(name, type)));
        answers.add(Map.entry(200, all + "}"));
        answers.add(Map.entry(200, "{\"routed\": {\"topics\": [\"eu.merged\"]}}"));
        answers.add(Map.entry(200, all + "}"));

        ConnectClient connect = ConnectClient.at(url);
        assertThat(Pipeline.find(connect, "").sources())
                .map(ConnectorSpec::name)
                .containsExactly("eu", "routed", "us");
        assertThatThrownBy(() -> Pipeline.find(connect, "eu")).hasMessageEndingWith("[sink]");
    }

    private void answer(HttpExchange exchange) throws IOException {
        requests.add(
                exchange.getRequestURI() + " " + exchange.getRequestHeaders().getFirst("Authorization"));
        Map.Entry<Integer, String> answer = answers.remove();
        byte[] body = answer.getValue().getBytes(UTF_8);
        exchange.sendResponseHeaders(answer.getKey(), body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
