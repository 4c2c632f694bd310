package dev.millrace.sink;

import static dev.millrace.core.SweepCause.Kind.SKIPPING_PASS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.ValueKind;
import dev.millrace.testbed.AwsSignatures;
import dev.millrace.testbed.HostedServices;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.SearchProxy;
import dev.millrace.testbed.SearchProxy.Reply;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

/** The sink behind proxies that answer as hosted services are documented to. */
class HostedServicesIT {
    private static final String URL = "connection.url";

    @Test
    void sweepsOnAmazonThoughItThrottlesAndItsReplicasLag() {
        Search node = Nodes.of(Search.Kind.OPENSEARCH);
        Table table = new Table("amazon");
        try (SearchProxy service = new SearchProxy(HostedServices.amazon(HostedServices.laggingReplica(node)));
                Driver sink = new Driver(
                        node,
                        URL,
                        service.url(),
                        "connection.compression",
                        "true",
                        "connection.aws.region",
                        AwsSignatures.REGION,
                        "connection.aws.access.key.id",
                        "KEY",
                        "connection.aws.secret.access.key",
                        AwsSignatures.SECRET)) {
            sink.put(table.read("{'id': 1}"), table.read("{'id': 2}")).settle();
            long pass = Table.nextSeq();
            sink.put(table.readIn(pass, "{'id': 2}"), table.marker(SKIPPING_PASS, pass, 0, 2, 3))
                    .expect(table.topic(), "{'2': {'id': 2}}");

            assertThat(sink.metric("Unchanged")).isOne();
            assertThat(sink.metric("Retried")).isPositive();
            assertThat(service.requests()).noneMatch(request -> request.contains("scroll"));
        }
    }

    @Test
    void resumesAnIndexsRefreshesThoughAmazonThrottlesThat() {
        Search node = Nodes.of(Search.Kind.OPENSEARCH);
        Table table = new Table("throttled");
        Set<String> seen = ConcurrentHashMap.newKeySet();
        SearchProxy.Service throttlesEachOnce = request ->
                request.target().getPath().endsWith("/_settings") && seen.add(request.target() + request.body())
                        ? new Reply(403, "403 Request throttled due to too many requests")
                        : Reply.of(request.sendTo(node));
        try (SearchProxy service = new SearchProxy(throttlesEachOnce);
                Driver sink = new Driver(node, URL, service.url())) {
            sink.http("PUT", "/" + table.topic(), "{'settings': {'search.idle.after': '1001ms'}}");
            sink.put(table.read("{'id': 1}"), table.marker(1, 1)).settle();

            JsonNode settings = sink.http("GET", "/" + table.topic() + "/_settings?flat_settings", "");
            assertThat(settings.findValuesAsText("index.refresh_interval")).containsExactly("300ms");
            assertThat(settings.findValuesAsText("index.search.idle.after")).isEmpty();
        }
    }

    @Test
    void loadsAndSkipsUnchangedRowsOnElasticServerless() {
        Search node = Nodes.of(Search.Kind.ES8);
        Table table = new Table("serverless_load");
        int rows = 21_000; // Elsewhere, so many suspend the refreshes.
        try (SearchProxy service = new SearchProxy(HostedServices.elasticServerless(node));
                Driver sink = new Driver(node, URL, service.url())) {
            sink.put(IntStream.range(0, rows)
                            .mapToObj(id -> table.read("{'id': " + id + "}"))
                            .toArray(SinkRecord[]::new))
                    .settle();
            long pass = Table.nextSeq();
            sink.put(table.readIn(pass, "{'id': 2}"), table.marker(SKIPPING_PASS, pass, 0, rows, rows + 1))
                    .expect(table.topic(), "{'2': {'id': 2}}");

            assertThat(sink.metric("Unchanged")).isOne();
            assertThat(service.requests()).noneMatch(request -> request.matches("\\w+ /(/|_(?!bulk|search/scroll)).*"));
            assertThat(service.requests())
                    .filteredOn(request -> request.matches("PUT .*/_settings.*"))
                    .hasSize(1);
        }
    }

    @Test
    void mapsAndRebuildsOnElasticServerless() {
        Search node = Nodes.of(Search.Kind.ES8);
        Table table =
                new Table("serverless", "a", ValueKind.STRING, "_tier", ValueKind.STRING, "_own", ValueKind.STRING);
        String name = table.topic();
        String row = "{'id': 1, 'a': 'Red', '_tier': 'x', '_own': 'y'}";
        try (SearchProxy service = new SearchProxy(HostedServices.elasticServerless(node));
                Driver sink = new Driver(node, URL, service.url())) {
            sink.put(table.read(row)).settle();
            sink.http("PUT", "/" + name + "/_doc/theirs", "{'note': 'x'}");
            sink.reconfigure("mapping.overrides", "{'a': {'type': 'text', 'analyzer': 'whitespace'}}")
                    .awaitProblem("waits for a pass");
            sink.put(table.read(row)).awaitServing(name, name + "-gen-1");

            assertThat(node.count(name, Search.MATCH_ALL)).isEqualTo(2);
            assertThat(sink.mapping(name).fieldNames())
                    .toIterable()
                    .contains("_own")
                    .doesNotContain("_tier");
            assertThat(sink.metric("IndicesLost")).isZero();
        }
    }

    @Test
    void noticesOnElasticServerlessThatAnIndexWasMadeAnew() {
        Search node = Nodes.of(Search.Kind.ES8);
        Table table = new Table("recreated");
        Table wider = new Table("recreated", "a", ValueKind.STRING);
        try (SearchProxy service = new SearchProxy(HostedServices.elasticServerless(node));
                Driver sink = new Driver(node, URL, service.url())) {
            sink.put(table.read("{'id': 1}")).settle();
            sink.http("DELETE", "/" + table.topic(), "");
            sink.http("PUT", "/" + table.topic(), "");
            sink.put(wider.read("{'id': 2, 'a': 'x'}")).settle();

            assertThat(sink.metric("IndicesLost")).isOne();
        }
    }

    @Test
    void aSharedDocumentKeepsAVectorThatTheServerLeavesOut() {
        Search node = Nodes.of(Search.Kind.ES8);
        Table table = new Table("vectored", "a", ValueKind.STRING);
        try (SearchProxy service = new SearchProxy(HostedServices.hidingVectors(node, "v"));
                Driver sink = new Driver(node, URL, service.url(), "write.method", "upsert")) {
            sink.put(table.read("{'id': 1, 'a': 'x'}")).settle();
            sink.http("POST", "/" + table.topic() + "/_update/1", "{'doc': {'v': [0.5, 1.5]}}");
            sink.put(table.read("{'id': 1, 'a': 'y'}"))
                    .expect(table.topic(), "{'1': {'id': 1, 'a': 'y', 'v': [0.5, 1.5]}}");
        }
    }
}
