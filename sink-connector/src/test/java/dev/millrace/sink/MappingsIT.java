package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Search;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class MappingsIT {
    private final Search search = Nodes.selected();

    @ParameterizedTest
    @EnumSource(Search.Kind.class)
    void takesTheExtremesOfEveryKind(Search.Kind kind) {
        Table table = new Table(
                "kinds",
                "b",
                ValueKind.BOOLEAN,
                "i",
                ValueKind.INT64,
                "u",
                ValueKind.UINT64,
                "n",
                ValueKind.DECIMAL,
                "f",
                ValueKind.FLOAT32,
                "s",
                ValueKind.STRING,
                "t",
                ValueKind.TEXT,
                "k",
                ValueKind.KEYWORD,
                "x",
                ValueKind.BYTES,
                "d",
                ValueKind.DATE,
                "dt",
                ValueKind.DATETIME,
                "ts",
                ValueKind.TIMESTAMP,
                "j",
                ValueKind.JSON,
                "g",
                ValueKind.GEOMETRY,
                "p",
                ValueKind.GEO_POINT,
                "v",
                ValueKind.VECTOR,
                "y",
                SchemaBuilder.int16().name("dev.millrace.Year").optional().build());
        String wide = "語".repeat(12_000);
        String first = """
                {'id': 1, 'b': true, 'i': -9223372036854775808, 'u': 18446744073709551615, 'n': %s.5, 'f': 3.4028235E38,
                 's': '%s', 't': '%2$s', 'k': '%2$s', 'x': '', 'd': '0000-01-01', 'dt': '9999-12-31T23:59:59.999999',
                 'ts': '1970-01-01T00:00:01Z', 'j': {'a': [1, {'': 2}], 'a.b': 3}, 'p': {'lat': -90.0, 'lon': 180.0},
                 'g': {'type': 'Point', 'coordinates': [1e300, 0]}, 'v': [0.5, -1.0], 'y': 0}
                """.formatted("9".repeat(64), wide);
        String second = "{'id': 2, 'j': 'bare', 'dt': '1800-01-01T00:00:00+00:53:28', 'v': [1.0], 'x': '/wA='}";
        try (Driver sink = new Driver(Nodes.of(kind))) {
            sink.put(table.read(first), table.read(second));
            sink.expect(table.topic(), "{'1': " + first + ", '2': " + second + "}");
            JsonNode mapping = sink.mapping(table.topic());
            assertThat(Stream.of("b", "i", "n", "f", "s", "t", "k", "x", "d", "dt", "ts", "p", "v", "y")
                            .map(field -> mapping.path(field).path("type").asText()))
                    .containsExactly(
                            "boolean long double float text text keyword binary date date date geo_point float short"
                                    .split(" "));
            assertThat(Nodes.of(kind).count(table.topic(), "{\"term\": {\"u\": \"18446744073709551615\"}}"))
                    .isEqualTo(1);
            assertThat(Nodes.of(kind).count(table.topic(), "{\"term\": {\"_ignored\": \"d\"}}"))
                    .isZero();

            sink.http("DELETE", "/" + table.topic(), "");
            sink.put(table.read(second)).expect(table.topic(), "{'2': " + second + "}");
            assertThat((Object) sink.mapping(table.topic())).isEqualTo(mapping);
            sink.put(table.marker(Table.nextSeq(), 1)).expect(table.topic(), "{}");
        }
    }

    @Test
    void followsColumnsThatAppearOrChangeTheirType() {
        Table before = new Table("altered", "a", ValueKind.INT8, "b", ValueKind.INT32);
        Table after = new Table("altered", "a", ValueKind.INT64, "b", ValueKind.STRING, "c", ValueKind.KEYWORD);
        String row = "{'id': 1, 'a': 9000000000, 'b': 'text', 'c': '2024-01-01'}";
        try (Driver sink = new Driver(search)) {
            sink.put(before.read("{'id': 1, 'a': 1, 'b': 1}")).settle();
            sink.put(after.read(row)).expect(after.topic(), "{'1': " + row + "}");
            assertThat(sink.mapping(after.topic()).at("/c/type").asText()).isEqualTo("keyword");
            assertThat(search.count(after.topic(), "{\"term\": {\"a\": 9000000000}}"))
                    .isEqualTo(1);
        }
    }

    @Test
    void theUsersTemplatesWin() {
        Schema item = SchemaBuilder.struct()
                .field("price", ValueKind.DECIMAL.builder().build())
                .build();
        Table table = new Table(
                "templated",
                "a",
                ValueKind.STRING,
                "tag_1",
                ValueKind.STRING,
                "j",
                ValueKind.JSON,
                "items",
                SchemaBuilder.array(item).optional().build());
        try (Driver sink = new Driver(search)) {
            sink.http("PUT", "/_index_template/templated", """
                    {'index_patterns': ['main.shop.templated'], 'template': {'mappings': {
                      'dynamic_templates': [{'tags': {'match': 'tag_*', 'mapping': {'type': 'keyword'}}}],
                      'properties': {'a': {'type': 'keyword'}, 'items': {'type': 'nested'}}}}}
                    """);
            sink.put(table.read("{'id': 1, 'a': 'x', 'tag_1': 'y', 'j': 1, 'items': [{'price': 1}]}"))
                    .settle();
            JsonNode mapping = sink.mapping(table.topic());
            assertThat(Stream.of("/a/type", "/tag_1/type", "/j/enabled", "/items/type", "/items/properties/price/type")
                            .map(path -> mapping.at(path).asText()))
                    .containsExactly("keyword", "keyword", "false", "nested", "double");
        }
    }

    @ParameterizedTest
    @EnumSource(Search.Kind.class)
    void aNewIndexRefreshesEvery300MillisUnlessATemplateSaysOtherwise(Search.Kind kind) {
        Table fresh = new Table("fresh");
        Table calm = new Table("calm");
        try (Driver sink = new Driver(Nodes.of(kind))) {
            sink.http("PUT", "/_index_template/calm", """
                    {'index_patterns': ['main.shop.calm'], 'template': {'settings': {'refresh_interval': '30s'}}}
                    """);
            sink.put(fresh.read("{'id': 1}"), calm.read("{'id': 1}")).settle();

            assertThat(Stream.of(fresh, calm)
                            .map(table -> sink.http("GET", "/" + table.topic() + "/_settings", "")
                                    .findValue("refresh_interval")
                                    .asText()))
                    .containsExactly("300ms", "30s");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLargeLoadSuspendsRefreshesUntilALaterTaskSweepsOrWrites(boolean sweeps) {
        Table table = new Table("filled_" + sweeps);
        try (Driver sink = new Driver(Nodes.selected())) {
            Supplier<JsonNode> settings = () -> sink.http("GET", "/" + table.topic() + "/_settings?flat_settings", "")
                    .findValue("settings");
            sink.put(IntStream.rangeClosed(1, 21_000)
                            .mapToObj(id -> table.read("{'id': " + id + "}"))
                            .toArray(SinkRecord[]::new))
                    .settle()
                    .rebalance();
            assertThat(settings.get().has("index.refresh_interval")).isFalse();
            sink.until(
                    "a search finds all rows",
                    () -> sink.http("GET", "/" + table.topic() + "/_count", "")
                                    .path("count")
                                    .asInt()
                            == 21_000);

            sink.put(sweeps ? table.marker(1, 1) : table.delete(1)).settle();

            assertThat(settings.get().path("index.refresh_interval").asText()).isEqualTo("300ms");
            assertThat(settings.get().has("index.search.idle.after")).isFalse();
        }
    }

    @Test
    void anOverrideMakesJsonSearchable() {
        Table table = new Table("overridden", "j", ValueKind.JSON, "a", ValueKind.STRING);
        String overrides = "{'j': 'object', 'a': {'type': 'keyword'}, 'elsewhere': 'long'}";
        try (Driver sink = new Driver(search, "mapping.overrides", Table.json(overrides))) {
            String row = "{'id': 1, 'j': {'size': 7}, 'a': 'X Y'}";
            sink.put(table.read(row)).expect(table.topic(), "{'1': " + row + "}");
            assertThat(search.count(table.topic(), "{\"term\": {\"j.size\": 7}}"))
                    .isEqualTo(1);
            assertThat(search.count(table.topic(), "{\"term\": {\"a\": \"X Y\"}}"))
                    .isEqualTo(1);
            assertThat(sink.mapping(table.topic()).at("/elsewhere/type").asText())
                    .isEqualTo("long");
        }
    }

    @Test
    void raisesTheFieldLimitForAWideTable() {
        Table table = new Table(
                "wide",
                IntStream.range(0, 1000)
                        .boxed()
                        .flatMap(column -> Stream.of("c" + column, ValueKind.STRING))
                        .toArray());
        try (Driver sink = new Driver(search)) {
            sink.put(table.read("{'id': 1, 'c999': 'x'}")).expect(table.topic(), "{'1': {'id': 1, 'c999': 'x'}}");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"insert", "upsert"})
    void aRowThatBothIndicesOfARebuildRejectLeavesItsDocument(String method) {
        Table table = new Table("refused_" + method, "a", ValueKind.STRING);
        try (Driver sink = new Driver(
                search, "write.method", method, "mapping.overrides", Table.json("{'a': {'type': 'long'}}"))) {
            sink.put(table.read("{'id': 1, 'a': '1'}"), table.read("{'id': 2, 'a': '2'}"))
                    .reconfigure("mapping.overrides", "{'a': {'type': 'double'}}")
                    .awaitProblem("waits for a pass");
            sink.put(table.read("{'id': 1, 'a': 'blue'}"))
                    .until("the row is rejected", () -> !sink.commit() && sink.metric("RejectedRows") == 1);
            sink.expectNow(table.topic(), "{'1': {'id': 1, 'a': '1'}, '2': {'id': 2, 'a': '2'}}");
            sink.put(table.read("{'id': 1, 'a': '3'}"))
                    .expect(table.topic(), "{'1': {'id': 1, 'a': '3'}, '2': {'id': 2, 'a': '2'}}");
        }
    }

    @Test
    void stopsAtAMappingThatCannotWork() {
        assertThat(problem("clash", "{'a': {'type': 'boolean'}}", "")).contains("maps a as boolean", "fits none");
        assertThat(problem("hidden", "{'_origin': {'enabled': false}}", "")).contains("keeps _origin from");
        assertThat(problem("unknown", "{}", "{'a': 'nonsense'}")).contains("extend the mapping", "nonsense");
    }

    private String problem(String name, String properties, String overrides) {
        Table table = new Table(name, "a", ValueKind.DATE);
        try (Driver sink = new Driver(search, "errors.tolerance", "all", "mapping.overrides", Table.json(overrides))) {
            sink.http("PUT", "/" + table.topic(), "{'mappings': {'properties': " + properties + "}}");
            return sink.problem(table.read("{'id': 1, 'a': '2024-05-06'}"));
        }
    }
}
