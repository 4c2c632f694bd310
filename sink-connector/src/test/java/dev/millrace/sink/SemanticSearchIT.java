package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The recipes of docs/semantic-search.md, each with the settings that stand there. */
class SemanticSearchIT {
    private static final String NEAREST =
            "{'size': 1, 'knn': {'field': 'embedding', 'query_vector': [0, 1, 0], 'k': 1, 'num_candidates': 9}}";

    @Test
    void vectorsFromAColumn() throws IOException {
        Table table = new Table(
                "columned",
                "embedding",
                ValueKind.VECTOR
                        .builder()
                        .parameter(ValueKind.DIMENSIONS, "3")
                        .optional()
                        .build());
        try (Driver sink = new Driver(Nodes.of(Search.Kind.ES8), recipe(0))) {
            sink.put(
                            table.read("{'id': 1, 'embedding': [1, 0, 0]}"),
                            table.read("{'id': 2, 'embedding': [0, 1, 0]}"),
                            table.read("{'id': 3}"))
                    .settle();
            assertThat(nearest(sink, table)).isEqualTo("2");
        }
    }

    @Test
    void vectorsFromAnotherProgram() throws IOException {
        Table table = new Table("embedded", "title", ValueKind.STRING);
        Search search = Nodes.of(Search.Kind.ES8);
        try (Driver sink = new Driver(search, recipe(1))) {
            sink.put(table.read("{'id': 1, 'title': 'pan'}"), table.read("{'id': 2, 'title': 'pot'}"))
                    .settle();
            sink.http("POST", "/" + table.topic() + "/_update/1", "{'doc': {'embedding': [1, 0, 0]}}");
            sink.http("POST", "/" + table.topic() + "/_update/2", "{'doc': {'embedding': [0, 1, 0]}}");
            sink.reconfigure("index.settings", "{'number_of_shards': 2}");
            sink.put(table.read("{'id': 1, 'title': 'wok'}"), table.read("{'id': 2, 'title': 'pot'}"))
                    .awaitServing(table.topic(), table.topic() + "-gen-1");
            assertThat(nearest(sink, table)).isEqualTo("2");
        }
    }

    /** The testbed has ingest processors only for OpenSearch, and no model, so a script stands in for that. */
    @Test
    void vectorsFromAnIngestPipeline() throws IOException {
        Table table = new Table("inferred", "title", ValueKind.STRING);
        try (Driver sink = new Driver(
                Nodes.of(Search.Kind.OPENSEARCH),
                Stream.of(recipe(2))
                        .map(text -> text.contains("dense_vector") ? "{\"embedding\": \"half_float\"}" : text)
                        .toArray(String[]::new))) {
            sink.http(
                    "PUT",
                    "/_ingest/pipeline/embed",
                    "{'processors': [{'script': {'source': 'ctx.embedding = [ctx.title.length(), 0, 1]'}}]}");
            sink.put(table.read("{'id': 1, 'title': 'pan'}")).settle().put(table.read("{'id': 1, 'title': 'kettle'}"));
            sink.expect(table.topic(), "{'1': {'id': 1, 'title': 'kettle', 'embedding': [6, 0, 1]}}");
            assertThat(sink.mapping(table.topic()).at("/embedding/type").asText())
                    .isEqualTo("half_float");
        }
    }

    private static String nearest(Driver sink, Table table) {
        sink.http("POST", "/" + table.topic() + "/_refresh", "");
        return sink.http("POST", "/" + table.topic() + "/_search", NEAREST)
                .at("/hits/hits/0/_id")
                .asText();
    }

    /** The names and values in one of the page's blocks of JSON. */
    private static String[] recipe(int number) throws IOException {
        String block = Files.readString(Project.root().resolve("docs/semantic-search.md"))
                .split("```(json)?", -1)[2 * number + 1];
        return Json.parse(block)
                .propertyStream()
                .flatMap(setting -> Stream.of(
                        setting.getKey(),
                        setting.getValue().isObject()
                                ? setting.getValue().toString()
                                : setting.getValue().asText()))
                .toArray(String[]::new);
    }
}
