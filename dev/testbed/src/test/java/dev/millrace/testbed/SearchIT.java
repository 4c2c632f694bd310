package dev.millrace.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpClient;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SearchIT {
    @Test
    void keepsItsDataThroughAKill() {
        try (Search search = Search.start(Search.Kind.selected())) {
            search.request("PUT", "/shop/_doc/1", "{\"city\": \"上海\", \"_origin\": {}}");
            search.restart();
            assertThat(Documents.inIndex(search, "shop").byId())
                    .isEqualTo(Map.of("1", Json.parse("{\"city\": \"上海\"}")));
        }
    }

    @Test
    void securedNodeAsksForALogin() {
        try (Search search = Search.startSecured(Search.Kind.ES8)) {
            JsonClient stranger = new JsonClient(
                    search.url(), HttpClient.newBuilder().sslContext(Certificates.trustingContext()), Map.of());

            assertThat(stranger.send("GET", "/_cluster/health", "")
                            .path("status")
                            .asInt())
                    .isEqualTo(401);
            assertThat(search.request("GET", "/_security/_authenticate")
                            .path("username")
                            .asText())
                    .isEqualTo(Search.USER);
        }
    }
}
