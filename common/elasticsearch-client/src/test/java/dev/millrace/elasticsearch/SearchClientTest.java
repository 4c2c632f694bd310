package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import com.sun.net.httpserver.HttpsServer;
import dev.millrace.testbed.Certificates;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against a server that demands a client certificate, and answers with the path that it was asked for. */
class SearchClientTest {
    private static final Map<String, String> CERTIFICATE = Map.of(
            "elastic.https.ssl.keystore.location",
            Certificates.pem().resolveSibling("node.p12").toString(),
            "elastic.https.ssl.keystore.password",
            Certificates.PASSWORD);

    private HttpsServer server;

    @BeforeEach
    void start() throws IOException {
        server = HttpsServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.setHttpsConfigurator(
                new HttpsConfigurator(connection(CERTIFICATE).tls().context()) {
                    @Override
                    public void configure(HttpsParameters parameters) {
                        SSLParameters demanding = getSSLContext().getDefaultSSLParameters();
                        demanding.setNeedClientAuth(true);
                        parameters.setSSLParameters(demanding);
                    }
                });
        server.createContext("/", SearchClientTest::answer);
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aNameStaysOneSegmentUnderThePrefix() throws IOException {
        assertThat(get(CERTIFICATE, "a/../b?c#d e+é").body().asText())
                .isEqualTo("/search/a%2F..%2Fb%3Fc%23d%20e%2B%C3%A9");
    }

    @Test
    void isNotLetInWithoutItsCertificate() {
        assertThatIOException().isThrownBy(() -> get(Map.of(), "a"));
    }

    @Test
    void followsNoRedirect() throws IOException {
        assertThat(get(CERTIFICATE, "moved").status()).isEqualTo(302);
    }

    private SearchReply get(Map<String, String> settings, String name) throws IOException {
        try (SearchTransport client = new SearchTransport(connection(settings))) {
            return client.send("GET", SearchClient.path(name), Map.of(), null);
        }
    }

    private SearchConnection connection(Map<String, String> more) {
        Map<String, String> settings = new HashMap<>(more);
        settings.put(
                SearchConnection.URL, "https://127.0.0.1:" + server.getAddress().getPort() + "/search/");
        settings.put(SearchTls.TRUSTSTORE, Certificates.pem().toString());
        return SearchConnectionTest.parse(settings);
    }

    private static void answer(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getRawPath();
        byte[] body = ('"' + path + '"').getBytes(UTF_8);
        exchange.getResponseHeaders().add("Location", "/elsewhere");
        exchange.sendResponseHeaders(path.endsWith("moved") ? 302 : 200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
