package dev.millrace.elasticsearch.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.MissingNode;
import com.sun.net.httpserver.HttpServer;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.source.emit.UnavailableException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PrefetchingScrollTest {
    @Test
    void aPageThatWentToARepeatedRequestIsMissed() throws IOException {
        Iterator<String> pages = List.of(hit("1"), hit("1"), hit("3"), "").iterator();
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("""
                    {"_scroll_id": "s", "terminated_early": true, "_shards": {"total": 1, "successful": 1},
                     "hits": {"total": {"value": 3}, "hits": [%s]}}""".formatted(pages.next()).getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        String url = "http://127.0.0.1:" + server.getAddress().getPort();
        SearchSourceSettings settings =
                SearchSourceSettings.of(Map.of("connection.url", url, "topic.prefix", "p", "indices", "i"));
        try (SourceCluster cluster = new SourceCluster(new SearchClient(settings.connection()));
                ReadAhead readAhead = new ReadAhead()) {
            PolledIndex index = new PolledIndex("i", "uuid", 1, MissingNode.getInstance(), 1, 1);
            PrefetchingScroll scroll = new ShardSearcher(cluster, index, settings.documents(), "", 1 << 20)
                    .scroll(0, List.of(), 1, readAhead);

            assertThat(scroll.next()).hasSize(1);
            assertThat(scroll.next()).hasSize(1);
            assertThatThrownBy(scroll::next)
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("2 of its 3");
        } finally {
            server.stop(0);
        }
    }

    private static String hit(String id) {
        return "{\"_id\": \"" + id + "\", \"_source\": {}}";
    }
}
