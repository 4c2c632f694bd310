package dev.millrace.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.millrace.cli.Cli;
import dev.millrace.cli.Shop;
import dev.millrace.testbed.Search;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only the servers can tell of a pipeline, and the messages for common slips. */
class PredictionIT {
    @TempDir
    Path folder;

    @Test
    void theClusterJudgesDefinitionsAndDocumentsAndKeepsNothing() {
        Shop shop = new Shop("judged", 300);
        shop.sql("""
                ALTER TABLE item ADD price VARCHAR(9) DEFAULT '12.50', ADD note VARCHAR(400), ADD big BIGINT UNSIGNED;
                UPDATE item SET price = '12,50', note = REPEAT('long ', 70) WHERE id IN (250, 251)""");

        assertThat(check(shop, "mapping.overrides", "{\"price\": \"double\"}"))
                .contains("warning: ", "{\"id\":250} and 1 more", "price as double")
                .doesNotContain("12,50")
                .hasLineCount(1);
        assertThat(check(shop, "mapping.overrides", "{\"price\": {\"type\": \"double\"}}"))
                .contains("error: ", "would be rejected", "field [price] of type [double]")
                .doesNotContain("12,50");
        assertThat(check(shop, "mapping.overrides", "{\"title\": {\"type\": \"text\", \"analyzer\": \"englsh\"}}"))
                .contains("error: ", "refuses the definition", "englsh");
        assertThat(check(shop, "mapping.overrides", "{\"title\": \"keywrd\"}")).contains("error: ", "keywrd");
        assertThat(check(shop, "mapping.overrides", "{\"no_column\": \"keywrd\"}"))
                .contains("warning: ", "keywrd");
        assertThat(check(shop, "index.settings", "{\"number_of_shrads\": 2}")).contains("number_of_shrads");
        assertThat(check(shop, "index.aliases", "{\"some\": {\"filter\": {\"trem\": {}}}}"))
                .contains("refuses the definition");
        assertThat(check(shop, "id", "${row.stock}")).contains("would overwrite each other's document");

        shop.sink.put("index.settings", "{\"analysis\": {\"analyzer\": {\"ours\": {\"tokenizer\": \"standard\"}}}}");
        shop.sink.put("mapping.overrides", "{\"title\": {\"type\": \"text\", \"analyzer\": \"ours\"}}");
        assertThat(Cli.run("check", shop.save(folder)).expect(0).out()).hasLineCount(1);
        assertThat(shop.stack.search().request("GET", "/judged*?expand_wildcards=all"))
                .isEmpty();
        Shop.PATIENTLY.until(
                "the trials of all tests are over",
                () -> shop.stack
                        .search()
                        .request("GET", "/millrace-check*?expand_wildcards=all")
                        .isEmpty());
    }

    /** The tests' Elasticsearch has no processors, so a server in front of it plays one that turns the stock into an object. */
    @Test
    void aPipelinesOutputIsHeldAgainstTheMapping() throws IOException {
        Shop shop = new Shop("piped", 2);
        Search search = shop.stack.search();
        search.request("PUT", "/_ingest/pipeline/piped", "{\"processors\": []}");
        HttpServer front = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        HttpClient client = HttpClient.newHttpClient();
        front.createContext("/", exchange -> {
            try (exchange) {
                String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
                boolean simulates = exchange.getRequestURI().getPath().endsWith("/_simulate");
                HttpRequest request = HttpRequest.newBuilder(URI.create(search.url() + exchange.getRequestURI()))
                        .header("Content-Type", "application/json")
                        .method(
                                exchange.getRequestMethod(),
                                HttpRequest.BodyPublishers.ofString(
                                        simulates ? body.replace("\"stock\":0", "\"stock\":{\"left\":0}") : body))
                        .build();
                HttpResponse<byte[]> reply = client.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray())
                        .join();
                exchange.sendResponseHeaders(reply.statusCode(), reply.body().length);
                exchange.getResponseBody().write(reply.body());
            }
        });
        front.start();
        try {
            shop.sink.put(
                    "connection.url", "http://127.0.0.1:" + front.getAddress().getPort());
            assertThat(check(shop, "pipeline", "piped")).contains("would be rejected by the index", "[stock]");
        } finally {
            front.stop(0);
        }
    }

    @Test
    void aNamedKeyMustIdentifyARow() {
        Shop shop = new Shop("rekeyed", 3);
        shop.source.put("message.key.columns", "rekeyed.item:stock");
        assertThat(Cli.run("check", shop.save(folder)).expect(1).out())
                .contains(
                        "error: rekeyed-source: message.key.columns: Several rows of rekeyed.item have the same stock");

        shop.source.put("message.key.columns", "rekeyed.item:title");
        Cli.run("check", shop.save(folder)).expect(0);
    }

    @Test
    void messagesPointAtTheSlip() throws IOException {
        Shop shop = new Shop("slipped", 1);
        shop.sql("CREATE VIEW titles AS SELECT title FROM item");
        Map<String, String> sound = Map.copyOf(shop.source);

        shop.source.put("table.include.list", "slipped\\.titles");
        assertThat(Cli.run("check", shop.save(folder)).expect(1).out())
                .contains("It is a view")
                .doesNotContain("spelling");

        // Only a probe tells this within the time-out, since a web server waits for a request.
        shop.source.put(
                "database.port",
                String.valueOf(URI.create(shop.stack.search().url()).getPort()));
        assertThat(Cli.run("check", shop.save(folder)).expect(1).out()).contains("database.port: ", "is not MySQL's");

        // MySQL picks the decoy's plugin at random for each unknown name.
        shop.source.putAll(sound);
        for (int name = 0; name < 12; name++) {
            shop.source.put("database.user", "snyc" + name);
            assertThat(Cli.run("check", shop.save(folder)).expect(1).out())
                    .containsPattern("Check (the spelling of )?database.user");
        }

        shop.source.putAll(sound);
        Stream.of(shop.source, shop.sink)
                .forEach(file -> file.putAll(Map.of("key.converter", "", "value.converter", "")));
        assertThat(Cli.run("check", shop.save(folder)).expect(1).out()).contains("--worker-config");
        Path worker = Files.writeString(
                folder.resolve("worker.properties"),
                "key.converter=dev.millrace.core.MillraceConverter\nvalue.converter=dev.millrace.core.MillraceConverter");
        Cli.run("check", "--worker-config", worker, folder).expect(0);
    }

    private String check(Shop shop, String setting, String value) {
        shop.sink.put(setting, value);
        String findings = Cli.run("check", shop.save(folder)).expect(1).out();
        shop.sink.remove(setting);
        return findings;
    }
}
