package dev.millrace.elasticsearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.ParsedSettings;
import java.net.URI;
import java.util.Base64;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SearchConnectionTest {
    private static final String URL = "http://localhost:9200";

    static SearchConnection parse(Map<String, String> given) {
        ParsedSettings problems = new ParsedSettings(SearchConnection.define(new ConfigDef()), given);
        var connection = SearchConnection.parse(problems);
        problems.throwIfAny();
        return connection.orElseThrow();
    }

    @Test
    void readsAddressesAsPeopleTypeThem() {
        assertThat(parse(Map.of(SearchConnection.URL, " HTTP://es_1:9200/ ,\r\nhttps://[::1]:9201"))
                        .urls())
                .map(URI::toString)
                .containsExactly("HTTP://es_1:9200", "https://[::1]:9201");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "localhost:9200",
                "ftp://a",
                "http://",
                "http://a:99999",
                "http://a:x",
                "http://a?hunter2",
                "http://me:hunter2@a",
                "http://a/x,http://b/y"
            })
    void refusesABadAddressWithoutQuotingIt(String url) {
        assertThatThrownBy(() -> parse(Map.of(SearchConnection.URL, url)))
                .hasMessageStartingWith("connection.url: ")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "cloud.example$abc$kibana, https://abc.cloud.example",
        "cloud.example:9243$abc$kibana, https://abc.cloud.example:9243",
        "cloud.example:9243$abc:443, https://abc.cloud.example:443"
    })
    void decodesACloudId(String content, URI url) {
        String id = "my:label:" + Base64.getEncoder().encodeToString(content.getBytes(UTF_8));
        assertThat(parse(Map.of(SearchConnection.CLOUD_ID, id)).urls()).containsExactly(url);
    }

    @Test
    void takesAnApiKeyInEitherForm() {
        for (String key : new String[] {"id:key", " aWQ6a2V5\r\n"}) {
            assertThat(parse(Map.of(SearchConnection.URL, URL, "connection.api.key", key))
                            .credentials()
                            .header()
                            .value())
                    .isEqualTo("ApiKey aWQ6a2V5");
        }
    }

    @Test
    void showsNoSecret() {
        assertThat(parse(Map.of(SearchConnection.URL, URL, "connection.bearer.token", "hunter2"))
                        .toString())
                .doesNotContain("hunter2");
        assertThatThrownBy(() -> parse(Map.of(SearchConnection.URL, URL, "connection.api.key", "hunter2\r\nHost: b")))
                .hasMessageContaining("on one line")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void takesOneKindOfLogin() {
        assertThatThrownBy(() -> parse(
                        Map.of(SearchConnection.URL, URL, "connection.api.key", "a", "connection.bearer.token", "b")))
                .hasMessageContaining("only one of");
    }

    @Test
    void namesAFileThatItCannotRead() {
        assertThatThrownBy(() -> parse(Map.of(SearchConnection.URL, URL, SearchTls.TRUSTSTORE, "absent.pem")))
                .hasMessageContaining("cannot read absent.pem");
    }
}
