package dev.millrace.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The first address takes connections and never answers. The second one works. */
class FailoverTest {
    private final AtomicInteger answered = new AtomicInteger();
    private ServerSocket silent;
    private HttpServer working;

    @BeforeEach
    void start() throws IOException {
        silent = new ServerSocket(0, 10, InetAddress.getByName("127.0.0.1"));
        working = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        working.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            answered.incrementAndGet();
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        working.start();
    }

    @AfterEach
    void stop() throws IOException {
        silent.close();
        working.stop(0);
    }

    @Test
    void aBulkEndsAtItsDeadlineAndLaterOnesAvoidThatNode() throws IOException {
        try (SearchTransport client = client()) {
            assertThatThrownBy(() -> bulk(client, Duration.ofMillis(200)))
                    .isInstanceOf(SearchTransport.DeadlineExceededException.class);
            assertThat(answered).hasValue(0);

            bulk(client, Duration.ofMinutes(1));
            bulk(client, Duration.ofMinutes(1));
            assertThat(answered).hasValue(2);
        }
    }

    @Test
    void anyOtherRequestGoesOnToTheNextNode() throws IOException {
        silent.close();
        try (SearchTransport client = client()) {
            assertThat(client.send("GET", "/", Map.of(), null).ok()).isTrue();
        }
    }

    private static void bulk(SearchTransport client, Duration time) throws IOException {
        client.bulk(Map.of(), new byte[] {'\n'}, 1, System.nanoTime() + time.toNanos());
    }

    private SearchTransport client() {
        String urls = "http://127.0.0.1:" + silent.getLocalPort() + ",http://127.0.0.1:"
                + working.getAddress().getPort();
        return new SearchTransport(SearchConnectionTest.parse(Map.of(SearchConnection.URL, urls)));
    }
}
