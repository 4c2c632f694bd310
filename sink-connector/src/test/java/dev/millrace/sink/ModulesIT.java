package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Search;
import org.junit.jupiter.api.Test;

/** What needs modules that the testbed has only for OpenSearch. */
class ModulesIT {
    private final Search search = Nodes.of(Search.Kind.OPENSEARCH);

    @Test
    void childrenFollowTheirParents() {
        Table posts = new Table("post", "title", ValueKind.KEYWORD);
        Table comments = new Table("comment", "post_id", ValueKind.INT32);
        try (Driver sink = new Driver(
                search,
                "index",
                "blog",
                "id",
                "${table}:${key}",
                "join.field",
                "kin",
                "mapping.overrides",
                Table.json("{'kin': {'type': 'join', 'relations': {'post': 'comment'}}}"),
                "targets",
                "children",
                "targets.children.tables",
                "shop\\.comment",
                "targets.children.join.parent",
                "post:${row.post_id}")) {
            sink.http("PUT", "/blog", "{'settings': {'number_of_shards': 4}}");
            sink.put(posts.read("{'id': 1, 'title': 'one'}"), posts.read("{'id': 2, 'title': 'two'}"));
            sink.put(comments.read("{'id': 1, 'post_id': 1}"), comments.read("{'id': 2, 'post_id': 1}"))
                    .settle();
            sink.put(comments.read("{'id': 1, 'post_id': 2}"), comments.delete(2), comments.read("{'id': 3}"));
            sink.put(posts.delete(1)).expect("blog", """
                    {'post:2': {'id': 2, 'title': 'two', 'kin': {'name': 'post'}}, 'comment:3': {'id': 3},
                     'comment:1': {'id': 1, 'post_id': 2, 'kin': {'name': 'comment', 'parent': 'post:2'}}}
                    """);
            String query = "{'has_parent': {'parent_type': 'post', 'query': {'term': {'title': 'two'}}}}";
            assertThat(search.count("blog", Table.json(query))).isEqualTo(1);
        }
    }

    @Test
    void stopsWhereTheJoinFieldIsNotMapped() {
        try (Driver sink = new Driver(search, "join.field", "kin")) {
            assertThat(sink.problem(new Table("orphan").read("{'id': 1}"))).contains("Map kin as a join field");
        }
    }

    @Test
    void aPipelineShapesDocumentsAndItsRefusalsAreDeadLetters() {
        Table table = new Table("piped", "a", ValueKind.STRING);
        try (Driver sink = new Driver(search, "pipeline", "shout", "errors.tolerance", "all")) {
            sink.http("PUT", "/_ingest/pipeline/shout", """
                    {'processors': [{'fail': {'if': 'ctx.id == 2', 'message': '{{a}}'}}, {'drop': {'if': 'ctx.id == 3'}},
                      {'uppercase': {'field': 'a'}}]}
                    """);
            sink.put(
                    table.read("{'id': 1, 'a': 'x'}"),
                    table.read("{'id': 2, 'a': 'private'}"),
                    table.read("{'id': 3}"));
            sink.expect(table.topic(), "{'1': {'id': 1, 'a': 'X'}}");
            assertThat(sink.context.deadLetters)
                    .singleElement()
                    .satisfies(letter ->
                            assertThat(letter.reason()).contains("id 2").doesNotContain("private"));
            sink.put(table.marker(Table.nextSeq(), 1)).expect(table.topic(), "{}");
        }
    }

    @Test
    void aMissingPipelineMakesNoDeadLetters() {
        try (Driver sink = new Driver(search, "pipeline", "absent", "errors.tolerance", "all")) {
            assertThat(sink.problem(new Table("unpiped").read("{'id': 1}"))).contains("[absent] does not exist");
        }
    }

    @Test
    void anOverrideMakesAGeometrySearchable() {
        Table table = new Table("shapes", "g", ValueKind.GEOMETRY);
        try (Driver sink = new Driver(search, "mapping.overrides", "{\"g\": \"geo_shape\"}")) {
            String row = "{'id': 1, 'g': {'type': 'LineString', 'coordinates': [[0, 0], [2, 2]]}}";
            sink.put(table.read(row)).expect(table.topic(), "{'1': " + row + "}");
            String query = "{'geo_shape': {'g': {'shape': {'type': 'envelope', 'coordinates': [[0, 1], [1, 0]]}}}}";
            assertThat(search.count(table.topic(), Table.json(query))).isEqualTo(1);
        }
    }
}
