package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Certificates;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigValue;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A node with TLS and logins, and the very role that the manual gives. */
class SecurityIT {
    private static final String TRUST = "elastic.https.ssl.truststore.location";
    private static final String[] LOGIN = {
        "connection.username", Search.LIMITED_USER, "connection.password", Search.PASSWORD
    };

    private static Search search;

    @BeforeAll
    static void start() throws IOException {
        String role = Files.readAllLines(Project.root().resolve("docs/sink.md")).stream()
                .filter(line -> line.contains("\"privileges\""))
                .findFirst()
                .orElseThrow();
        search = Search.startSecured(Search.Kind.ES8, role);
    }

    @AfterAll
    static void stop() {
        search.close();
    }

    @Test
    void theManualsRoleSufficesForEverything() {
        Table table = new Table("basic", "a", ValueKind.INT32);
        try (Driver sink = driver(LOGIN, "index", "${topic}-${row.a}", "connection.compression", "true")) {
            sink.put(
                    table.delete(1),
                    table.marker(0, 1),
                    table.read("{'id': 1, 'a': 1}"),
                    table.read("{'id': 2, 'a': 1}"));
            sink.settle().put(table.read("{'id': 1, 'a': 2}"), table.delete(2));
            sink.expect(table.topic() + "-*", "{'1': {'id': 1, 'a': 2}}");
            sink.put(table.marker(Table.nextSeq(), 1)).expect(table.topic() + "-*", "{}");
        }
        try (Driver sink = driver(LOGIN, "index", "main.alias", "id", "${key}")) {
            sink.http("PUT", "/main.aliased", "{'aliases': {'main.alias': {}}}");
            sink.put(table.read("{'id': 1}"), table.read("{'id': 2}")).settle();
            sink.put(table.delete(1)).expect("main.alias", "{'2': {'id': 2}}");
            sink.reconfigure("index.settings", "{'number_of_shards': 2}").put(table.read("{'id': 2}"));
            sink.awaitServing("main.alias", "main.alias-gen-1");
        }
    }

    @Test
    void logsInWithABearerToken() {
        String token = Base64.getEncoder()
                .encodeToString(
                        ("\0\1\0\1" + Search.SERVICE_TOKEN + ":" + Search.PASSWORD).getBytes(StandardCharsets.UTF_8));
        assertThat(problems("connection.bearer.token", token)).isEmpty();
        assertThat(problems("connection.bearer.token", "wrong")).containsOnlyKeys("connection.bearer.token");
        assertThat(problems("connection.api.key", "wrong:key")).containsOnlyKeys("connection.api.key");
    }

    @Test
    void validationBlamesTheSettingAtFault() {
        assertThat(problems(LOGIN)).isEmpty();
        assertThat(problems("connection.username", Search.LIMITED_USER, "connection.password", "hunter2"))
                .containsOnlyKeys("connection.password")
                .asString()
                .doesNotContain("hunter2");
        assertThat(problems(TRUST, "")).containsOnlyKeys(TRUST);
        assertThat(problems("connection.url", search.url().replace("https", "http")))
                .containsOnlyKeys("connection.url");
    }

    @Test
    void checksTheHostNameUnlessToldNotTo() {
        String[] byName = with(LOGIN, "connection.url", "https://localhost:" + search.port());
        assertThat(problems(byName)).containsOnlyKeys(TRUST);
        assertThat(problems(with(byName, "elastic.https.ssl.endpoint.identification.algorithm", "")))
                .isEmpty();
    }

    @Test
    void stopsOrPausesWithoutDeadLettersWhenItIsNotLetIn() {
        assertThat(failure("connection.password", "hunter2")).contains("401").doesNotContain("hunter2");
        try (Driver sink = driver(LOGIN, "index", "forbidden", "errors.tolerance", "all")) {
            assertThat(sink.problem(new Table("refused").read("{'id': 1}")))
                    .contains("403", "forbidden", "paused")
                    .doesNotContain(Search.PASSWORD);
        }
        assertThat(failure(TRUST, "")).contains("not trusted", TRUST);
    }

    private static String failure(String name, String value) {
        try (Driver sink = driver(LOGIN, name, value, "errors.tolerance", "all")) {
            return sink.failure(new Table("refused").read("{'id': 1}"));
        }
    }

    private static Driver driver(String[] login, String... more) {
        return new Driver(search, with(with(login, TRUST, Certificates.pem().toString()), more));
    }

    private static String[] with(String[] settings, String... more) {
        return Stream.concat(Stream.of(settings), Stream.of(more)).toArray(String[]::new);
    }

    private static Map<String, List<String>> problems(String... more) {
        Map<String, String> settings = new HashMap<>(
                Map.of("connection.url", search.url(), TRUST, Certificates.pem().toString()));
        for (int i = 0; i < more.length; i += 2) {
            settings.put(more[i], more[i + 1]);
        }
        return new ElasticsearchSinkConnector()
                .validate(settings).configValues().stream()
                        .filter(value -> !value.errorMessages().isEmpty())
                        .collect(Collectors.toMap(ConfigValue::name, ConfigValue::errorMessages));
    }
}
