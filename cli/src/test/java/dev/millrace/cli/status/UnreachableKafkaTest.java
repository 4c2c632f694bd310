package dev.millrace.cli.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import dev.millrace.cli.Cli;
import dev.millrace.cli.MockServer;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One mock server plays a search cluster, and a worker whose running sink does not tell Kafka's address. */
class UnreachableKafkaTest {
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
