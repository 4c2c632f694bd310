package dev.millrace.elasticsearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.core.ParsedSettings;
import dev.millrace.testbed.AwsSignatures;
import dev.millrace.testbed.HostedServices;
import dev.millrace.testbed.SearchProxy;
import dev.millrace.testbed.SearchProxy.Reply;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a stand-in that checks signatures, and answers with the body that it was sent. */
class AmazonTest {
    private final SearchProxy service =
            new SearchProxy(HostedServices.amazon(request -> new Reply(200, request.body())));

    @AfterEach
    void stop() {
        service.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void signsWhatIsSentWhateverItsNames(boolean compresses) {
        Map<String, String> settings = signing(AwsSignatures.SECRET);
        settings.put("connection.compression", String.valueOf(compresses));
        settings.put(SearchConnection.URL, service.url() + "/prefix");
        try (SearchClient client = new SearchClient(SearchConnectionTest.parse(settings))) {
            for (String name : new String[] {"a", "a-gen-*,-b", "é+~ %2F/=&"}) {
                SearchReply reply = client.send(
                        "POST",
                        SearchClient.path(name, "_search"),
                        Map.of("preference", "_shards:0", "q", name),
                        Map.of("a", name));
                assertThat(reply.require("echo", "a").asText()).isEqualTo(name);
            }
        }
    }

    @Test
    void validationSaysWhatAwsRefusedWithoutRepeatingTheRequest() {
        assertThatThrownBy(() -> validate(signing("wrong")))
                .hasMessageStartingWith("connection.aws.region: AWS refused the request: The request signature")
                .hasMessageNotContaining("Canonical");
        assertThatThrownBy(() -> validate(Map.of(SearchConnection.URL, service.url())))
                .hasMessageContainingAll("anonymous", "connection.aws.region");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | 403 Request throttled due to too many requests /_bulk
            true  | {"message": "Request throttled due to too many requests"}
            true  | {"message": "The security token included in the request is expired"}
            false | {"message": "The security token included in the request is invalid."}
            false | {"Message": "User: arn:aws:iam::1:role/throttled is not authorized to perform: es:ESHttpPut"}
            false | {"error": {"type": "security_exception", "reason": "no permissions for index [throttled]"}}
            false | <html>Forbidden</html>
            """)
    void retriesOnlyTheRefusalsThatPass(boolean isRetriable, String body) {
        byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
        SearchReply reply = new RawSearchReply(403, bytes, bytes.length).parsed();
        assertThat(reply.failure("write").isRetriable()).isEqualTo(isRetriable);
    }

    /** Parsing contacts nobody. */
    @Test
    void refusesOpenSearchServerless() {
        assertThatThrownBy(() -> SearchConnectionTest.parse(
                        Map.of(SearchConnection.URL, "https://x.eu-west-1.AOSS.amazonaws.com/")))
                .hasMessageStartingWith("connection.url: Amazon OpenSearch Serverless has neither");
    }

    @Test
    void asksForVectorsOnlyWhereASearchGetsASource() {
        ReadOptions options = new ReadOptions();
        Map<String, String> docValuesOnly = Map.of("stored_fields", "_none_");

        assertThat(options.addTo("/a/_search", Map.of(), docValuesOnly, true))
                .extracting(ReadOptions.Request::body, ReadOptions.Request::parameters)
                .containsExactly(docValuesOnly, Map.of("preference", "_primary"));
        assertThat(options.addTo("/a/_search", Map.of(), Map.of(), true).body())
                .isEqualTo(Map.of("_source", Map.of("exclude_vectors", false)));
    }

    @Test
    void noPathLacksItsIndex() {
        assertThatThrownBy(() -> SearchClient.path("", "_mapping")).hasMessageContaining("lacks a name");
    }

    private Map<String, String> signing(String secret) {
        return new HashMap<>(Map.of(
                SearchConnection.URL,
                service.url(),
                "connection.aws.region",
                AwsSignatures.REGION,
                "connection.aws.access.key.id",
                "KEY",
                "connection.aws.secret.access.key",
                secret));
    }

    private static void validate(Map<String, String> given) {
        ParsedSettings settings = new ParsedSettings(SearchConnection.define(new ConfigDef()), given);
        SearchConnection connection = SearchConnection.parse(settings).orElseThrow();
        try (SearchClient client = ConnectionCheck.impatientClient(connection)) {
            ConnectionCheck.passes(client, connection, settings);
        }
        settings.throwIfAny();
    }
}
