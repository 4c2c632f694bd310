package dev.millrace.cli.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.millrace.cli.Cli;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One mock server plays a search cluster, and a worker whose running sink does not tell Kafka's address. */
class UnreachableKafkaTest {
    private HttpServer server;
    private String url;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        url = "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void statusShowsWhatItCanAndIsNotGreen() {
        Cli status = Cli.run("status", "--json", "--connect", url).expect(1);
        assertThat(status.json().path("health").asText()).as(status.out()).isEqualTo("BLIND");
        assertThat(status.out()).contains("RUNNING", "--bootstrap-server");
    }

    @Test
    void waitGivesNoVerdict() {
        Cli wait = Cli.run("wait", "--connect", url).expect(2);
        assertThat(wait.out()).isEmpty();
        assertThat(wait.err()).startsWith("millrace: Give Kafka's address");
    }

    private void answer(HttpExchange exchange) throws IOException {
        String answer =
                switch (exchange.getRequestURI().getPath()) {
                    case "/connectors" -> """
                    {"sink": {"info": {"config":
                        {"connector.class": "ElasticsearchSink", "topics": "a.b.c", "connection.url": "%s"}}}}""".formatted(url);
                    case "/connectors/sink/status" -> """
                    {"connector": {"state": "RUNNING"}, "tasks": [{"state": "RUNNING"}]}""";
                    default -> "{}";
                };
        byte[] body = answer.getBytes(UTF_8);
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
