package dev.millrace.sink;

import static dev.millrace.core.SweepCause.Kind.SKIPPING_PASS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Certificates;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** OpenSearch with its security plugin, and the very role that the manual gives. */
class OpenSearchRoleIT {
    private static Search search;

    @BeforeAll
    static void start() throws IOException {
        String manual = Files.readString(Project.root().resolve("docs/hosted.md"));
        int role = manual.indexOf("{\"cluster_permissions\"");
        search = Search.startSecured(
                Search.Kind.OPENSEARCH,
                manual.substring(role, manual.indexOf("```", role)).replace("\n", ""));
    }

    @AfterAll
    static void stop() {
        search.close();
    }

    @Test
    void skipsARowSweepsSeveralPagesAndLeavesNoScrollOpen() {
        Table table = new Table("scrolled");
        try (Driver sink = driver("write.method", "insert")) {
            sink.put(IntStream.range(0, 2500)
                            .mapToObj(id -> table.read("{'id': " + id + "}"))
                            .toArray(SinkRecord[]::new))
                    .settle();
            long pass = Table.nextSeq();
            sink.put(table.readIn(pass, "{'id': 2}"), table.marker(SKIPPING_PASS, pass, 0, 2500, 2501))
                    .expect(table.topic(), "{'2': {'id': 2}}");
            assertThat(sink.metric("Unchanged")).isOne();

            JsonNode stats =
                    sink.http("GET", "/" + table.topic() + "/_stats/search", "").at("/_all/total/search");
            assertThat(stats.path("scroll_total").asInt()).isPositive();
            assertThat(stats.path("scroll_current").asInt()).isZero();
            assertThat(sink.http("GET", "/" + table.topic() + "/_settings", "").findValuesAsText("refresh_interval"))
                    .containsExactly("300ms");
        }
    }

    @Test
    void sharesDocumentsAndRebuildsAnIndex() {
        Table table = new Table("shared", "a", ValueKind.INT32);
        try (Driver sink = driver("write.method", "upsert")) {
            sink.put(table.read("{'id': 1, 'a': 1}"), table.read("{'id': 2, 'a': 1}"))
                    .settle();
            sink.put(table.delete(1)).expect(table.topic(), "{'2': {'id': 2, 'a': 1}}");
            sink.reconfigure("index.settings", "{'number_of_shards': 2}").put(table.read("{'id': 2, 'a': 2}"));
            sink.awaitServing(table.topic(), table.topic() + "-gen-1");
        }
    }

    @Test
    void movesARowBetweenIndicesThatItsValuesName() {
        Table table = new Table("moving", "a", ValueKind.INT32);
        try (Driver sink = driver("index", "${topic}-${row.a}")) {
            sink.put(table.read("{'id': 1, 'a': 1}")).settle();
            sink.put(table.read("{'id': 1, 'a': 2}")).expect(table.topic() + "-*", "{'1': {'id': 1, 'a': 2}}");
            sink.put(table.marker(Table.nextSeq(), 1)).expect(table.topic() + "-*", "{}");
        }
    }

    @Test
    void pausesATableWhoseIndexTheRoleDoesNotCover() {
        try (Driver sink = driver("index", "forbidden")) {
            assertThat(sink.problem(new Table("refused").read("{'id': 1}"))).contains("403", "paused");
        }
    }

    private static Driver driver(String setting, String value) {
        return new Driver(
                search,
                "connection.username",
                Search.LIMITED_USER,
                "connection.password",
                Search.PASSWORD,
                "elastic.https.ssl.truststore.location",
                Certificates.pem().toString(),
                setting,
                value);
    }
}
