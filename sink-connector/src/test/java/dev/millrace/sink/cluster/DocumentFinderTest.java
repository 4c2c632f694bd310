package dev.millrace.sink.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.millrace.core.ParsedSettings;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.SinkCounters;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;

class DocumentFinderTest {
    @Test
    void noticesAPageThatWentToARepeatedRequest() throws IOException {
        Queue<Integer> pageSizes = new ArrayDeque<>(List.of(2000, 1));
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            List<String> hits = Collections.nCopies(pageSizes.isEmpty() ? 0 : pageSizes.remove(), "{\"_id\": \"1\"}");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody()
                    .write(("{\"_scroll_id\": \"s\", \"hits\": {\"total\": {\"value\": 4001}, \"hits\": " + hits + "}}")
                            .getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        Map<String, String> settings = Map.of(
                SearchConnection.URL, "http://127.0.0.1:" + server.getAddress().getPort());
        try (SearchClient client = new SearchClient(
                SearchConnection.parse(new ParsedSettings(SearchConnection.define(new ConfigDef()), settings))
                        .orElseThrow())) {
            Destination destination = new Destination("t", "i", null, false, null);
            assertThatThrownBy(() -> new ElasticsearchStore(client, new SinkCounters()).find(destination, List.of("1")))
                    .isInstanceOf(RequestFailedException.class)
                    .hasMessageContaining("2001 of its 4001");
        } finally {
            server.stop(0);
        }
    }
}
