package dev.millrace.sink.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.millrace.core.ParsedSettings;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.elasticsearch.SearchConnection;
import dev.millrace.sink.api.model.Destination;
import dev.millrace.sink.flow.IndexSweep;
import dev.millrace.sink.flow.RequestFailedException;
import dev.millrace.sink.flow.SinkMetrics;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;

class DocumentFinderTest {
    private static final Destination DESTINATION = new Destination("t", "i", null, false, null);

    @Test
    void noticesAPageThatWentToARepeatedRequest() throws IOException {
        Queue<Integer> pageSizes = new ArrayDeque<>(List.of(2000, 2000, 1));
        Supplier<String> pages = () -> "{\"_scroll_id\": \"s\", \"hits\": {\"total\": {\"value\": 4001}, \"hits\": "
                + Collections.nCopies(pageSizes.isEmpty() ? 0 : pageSizes.remove(), "{\"_id\": \"1\"}") + "}}";
        assertFails(pages, store -> store.find(DESTINATION, List.of("1")), "2001 of its 4001");
    }

    @Test
    void doesNotTakeTheCountOfSomeShardsForAll() throws IOException {
        assertFails(
                () -> "{\"count\": 0, \"_shards\": {\"total\": 2, \"successful\": 1, \"failed\": 0}}",
                store -> store.count(DESTINATION, List.of(IndexSweep.Span.EVERYTHING)),
                "Some shards");
    }

    private static void assertFails(Supplier<String> replies, Consumer<ElasticsearchStore> request, String message)
            throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(replies.get().getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        Map<String, String> settings = Map.of(
                SearchConnection.URL, "http://127.0.0.1:" + server.getAddress().getPort());
        ParsedSettings parsed = new ParsedSettings(SearchConnection.define(new ConfigDef()), settings);
        try (SearchClient client =
                new SearchClient(SearchConnection.parse(parsed).orElseThrow())) {
            assertThatThrownBy(() -> request.accept(new ElasticsearchStore(client, new SinkMetrics())))
                    .isInstanceOf(RequestFailedException.class)
                    .hasMessageContaining(message);
        } finally {
            server.stop(0);
        }
    }
}
