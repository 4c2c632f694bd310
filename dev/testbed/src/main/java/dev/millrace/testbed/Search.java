package dev.millrace.testbed;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpClient;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;

/** One node of Elasticsearch or OpenSearch. */
public final class Search extends Server {
    /** The superuser of a {@linkplain #startSecured secured} node. */
    public static final String USER = "admin";

    public static final String LIMITED_USER = "limited";
    public static final String SERVICE_TOKEN = "elastic/kibana/testbed";

    /** The secret of both users and of the service token. */
    public static final String PASSWORD = "testbed-secret";

    public static final String MATCH_ALL = "{\"match_all\": {}}";

    public enum Kind {
        ES8("es8", "8.19.21"),
        ES7("es7", "7.17.29"),
        OPENSEARCH("opensearch", "3.5.0");

        private final String label;
        private final String version;

        Kind(String label, String version) {
            this.label = label;
            this.version = version;
        }

        public static Kind named(String name) {
            return Choice.named(name, values());
        }

        /** The kind that {@code -Dmillrace.search} names; Elasticsearch 8 without it. */
        public static Kind selected() {
            return named(System.getProperty("millrace.search", ES8.label));
        }

        String version() {
            return version;
        }

        @Override
        public String toString() {
            return label;
        }
    }

    private final SearchSetup setup;
    private final JsonClient client;

    private Search(SearchSetup setup, int port) {
        super(Container.isPreferred() ? Container.search(setup, port) : LocalSearch.create(setup, port), port);
        this.setup = setup;
        String login = Base64.getEncoder().encodeToString((USER + ":" + PASSWORD).getBytes(StandardCharsets.UTF_8));
        this.client = setup.secured()
                ? new JsonClient(
                        url(),
                        HttpClient.newBuilder().sslContext(Certificates.trustingContext()),
                        Map.of("Authorization", "Basic " + login))
                : new JsonClient(url(), HttpClient.newBuilder(), Map.of());
    }

    public static Search start(Kind kind) {
        return start(kind, Jvm.LIGHT);
    }

    public static Search start(Kind kind, Jvm jvm) {
        return start(new SearchSetup(kind, jvm, false, "{}"));
    }

    /** A node that asks for a login and speaks TLS with {@link Certificates}; {@link #request} acts as {@link #USER}. */
    public static Search startSecured(Kind kind) {
        return startSecured(kind, "{}");
    }

    /** The same, where {@link #LIMITED_USER} has this role, given as JSON on one line. */
    public static Search startSecured(Kind kind, String role) {
        return start(new SearchSetup(kind, Jvm.LIGHT, true, role));
    }

    private static Search start(SearchSetup setup) {
        Search search = new Search(setup, Machine.freePort());
        search.restart();
        return search;
    }

    public Kind kind() {
        return setup.kind();
    }

    public String url() {
        return (setup.secured() ? "https://" : "http://") + host() + ":" + port();
    }

    public JsonNode request(String method, String path) {
        return request(method, path, "");
    }

    /** The server's answer whatever its status: a refusal has an {@code error} field. */
    public JsonNode request(String method, String path, String body) {
        return client.send(method, path, body);
    }

    /** How many documents a query finds after a refresh. A missing index has none. */
    public long count(String index, String query) {
        request("POST", "/" + index + "/_refresh");
        return request("POST", "/" + index + "/_count", "{\"query\":" + query + "}")
                .path("count")
                .asLong();
    }

    @Override
    void probe() {
        JsonNode health = request("GET", "/_cluster/health?wait_for_status=yellow&timeout=5s");
        if (health.path("timed_out").asBoolean(true)) {
            throw new TestbedException("The cluster is not ready: " + health);
        }
    }
}
