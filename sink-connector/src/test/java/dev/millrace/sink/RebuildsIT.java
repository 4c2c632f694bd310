package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Origin;
import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Search;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An index follows its target's settings and its table's columns. */
class RebuildsIT {
    private static final String OVERRIDES = "mapping.overrides";
    private static final String EXACT = "{'a': {'type': 'text', 'analyzer': 'whitespace'}}";
    private static final String RED = "{'id': 1, 'a': 'Red kettle'}";

    private final Search search = Nodes.selected();

    @ParameterizedTest
    @EnumSource(Search.Kind.class)
    void aNewAnalyserWaitsForEveryPartitionAndKeepsWhatOthersAdded(Search.Kind kind) {
        Search node = Nodes.of(kind);
        Table table = new Table("analysed", "a", ValueKind.STRING);
        String name = table.topic();
        String second = "{'id': 2, 'a': 'Red'}";
        try (Driver sink = new Driver(node)) {
            sink.put(table.on(0).read(RED), table.on(1).read(second), table.read("{'id': 3}"))
                    .settle();
            sink.http("PUT", "/" + name + "/_settings", "{'max_terms_count': 77}");
            sink.http("PUT", "/" + name + "/_alias/analysed-one", "{'filter': {'term': {'id': 1}}}");
            sink.http("PUT", "/" + name + "/_doc/theirs", "{'note': 'x'}");
            sink.http("PUT", "/" + name + "/_doc/brief", "{'note': 'y'}");
            sink.reconfigure(
                    "index.settings",
                    "{'number_of_shards': 2, 'analysis': {'analyzer': {'own': {'tokenizer': 'standard'}}}}",
                    OVERRIDES,
                    "{'a': {'type': 'text', 'analyzer': 'own', 'copy_to': 'whole'}, 'whole': 'keyword'}");
            sink.awaitProblem("waits for a pass of main.shop.analysed");

            long pass = Table.nextSeq();
            sink.put(table.on(0).read(RED)).settle();
            sink.http("POST", "/" + name + "/_update/1", "{'doc': {'likes': 4}}");
            sink.http("DELETE", "/" + name + "/_doc/brief", "");
            sink.rebalance();
            sink.put(table.on(1).read(second)).settle().awaitProblem("waits for a pass");
            assertThat(node.count(name, Table.json("{'match': {'a': 'red'}}"))).isEqualTo(2);

            sink.put(table.marker(pass, 2)).awaitServing(name, name + "-gen-1");
            sink.expect(
                    name,
                    "{'1': {'id': 1, 'a': 'Red kettle', 'likes': 4}, '2': " + second + ", 'theirs': {'note': 'x'}}");
            assertThat(node.count(name, Table.json("{'match': {'a': 'red'}}"))).isZero();
            assertThat(node.count(name, Table.json("{'term': {'whole': 'Red kettle'}}")))
                    .isOne();
            assertThat(node.count(name, Table.json("{'term': {'likes': 4}}"))).isOne();
            assertThat(node.count("analysed-one", Search.MATCH_ALL)).isOne();
            JsonNode settings = sink.http("GET", "/" + name + "/_settings", "").findValue("index");
            assertThat(Stream.of("max_terms_count", "number_of_shards", "hidden")
                            .map(one -> settings.path(one).asText()))
                    .containsExactly("77", "2", "");
        }
    }

    @ParameterizedTest
    @EnumSource(Search.Kind.class)
    void followsAColumnWhoseValuesTheOldIndexRefuses(Search.Kind kind) {
        Table text = new Table("retyped", "a", ValueKind.TEXT, "b", ValueKind.INT32);
        Table json = new Table("retyped", "a", ValueKind.JSON, "b", ValueKind.DECIMAL);
        String name = text.topic();
        String first = "{'id': 1, 'a': {'x': 1.50}, 'b': 16.75}";
        String second = "{'id': 2, 'a': [2], 'b': 16.00}";
        try (Driver sink = new Driver(Nodes.of(kind))) {
            sink.put(text.read("{'id': 1, 'a': '{}', 'b': 16}"), text.read("{'id': 2, 'a': '[]', 'b': 16}"))
                    .settle();
            SinkRecord late = text.on(1).read("{'id': 3, 'a': 'old', 'b': 1}");
            sink.put(json.read(first)).expect(name, "{'1': {'id': 1}, '2': {'id': 2, 'a': '[]', 'b': 16}}");
            sink.put(json.read(second)).awaitServing(name, name + "-gen-1");
            assertThat(Nodes.of(kind).count(name, Table.json("{'range': {'b': {'gt': 16.5}}}")))
                    .isOne();

            // A partition that lags must not bring the old types back.
            sink.put(late)
                    .expect(name, "{'1': " + first + ", '2': " + second + ", '3': {'id': 3, 'a': 'old', 'b': 1}}");
            assertThat(indicesOf(sink, name)).containsExactly(name + "-gen-1");
        }
    }

    @ParameterizedTest
    @EnumSource(Search.Kind.class)
    void aDeclaredIndexBeginsBehindAnAliasAndChangesInPlaceWhereItCan(Search.Kind kind) {
        Table table = new Table("declared", "a", ValueKind.TEXT);
        String name = table.topic();
        try (Driver sink = new Driver(
                Nodes.of(kind),
                "index.settings",
                "{\"max_terms_count\": 5}",
                "index.aliases",
                "{\"declared-a\": {}}")) {
            sink.put(table.read(RED)).awaitServing("declared-a", name + "-gen-1");
            sink.reconfigure(
                    "index.settings",
                    "{'index.max_rescore_window': 6}",
                    "index.aliases",
                    "{'declared-b': {}}",
                    OVERRIDES,
                    "{'a': {'type': 'text', 'fields': {'raw': {'type': 'keyword'}}}}");
            sink.awaitProblem("waits for a pass");
            sink.put(table.read(RED)).awaitServing("declared-b", name + "-gen-1");
            JsonNode index = sink.http("GET", "/" + name, "").iterator().next();
            assertThat(index.path("aliases").fieldNames()).toIterable().containsExactlyInAnyOrder(name, "declared-b");
            assertThat(index.at("/settings/index").fieldNames())
                    .toIterable()
                    .contains("max_rescore_window")
                    .doesNotContain("max_terms_count");
            assertThat(Nodes.of(kind).count(name, Table.json("{'term': {'a.raw': 'Red kettle'}}")))
                    .isOne();

            sink.reconfigure(OVERRIDES, "").awaitProblem("waits for a pass");
            sink.put(table.read(RED)).awaitServing(name, name + "-gen-2");
            assertThat(sink.mapping(name).path("a").has("fields")).isFalse();
            assertThat(Nodes.of(kind).count(name + "*", Search.MATCH_ALL)).isOne();
        }
    }

    @Test
    void aChangeThatIsTakenBackEndsTheRebuild() {
        Table table = new Table("reverted", "a", ValueKind.STRING);
        try (Driver sink = new Driver(search)) {
            sink.put(table.read(RED)).reconfigure(OVERRIDES, EXACT).awaitProblem("waits for a pass");
            sink.reconfigure(OVERRIDES, "");
            sink.until(
                    "the successor is gone",
                    () -> indicesOf(sink, table.topic()).size() == 1);
            sink.awaitServing(table.topic(), table.topic());
        }
    }

    @Test
    void aDefinitionThatCannotWorkLeavesTheIndexServing() {
        Table table = new Table("unfit", "a", ValueKind.STRING);
        String name = table.topic();
        try (Driver sink = new Driver(search)) {
            sink.put(table.read(RED))
                    .reconfigure(OVERRIDES, "{'a': {'type': 'text', 'analyzer': 'nonsense'}}")
                    .awaitProblem("nonsense");
            sink.reconfigure(OVERRIDES, "{'a': {'type': 'long'}}").awaitProblem("waits for a pass");
            sink.put(table.read("{'id': 1, 'a': 'blue'}")).awaitProblem("field [a] of type [long]");
            sink.expect(name, "{'1': {'id': 1, 'a': 'blue'}}");
            sink.put(table.read("{'id': 1, 'a': '7'}")).awaitServing(name, name + "-gen-1");
        }
    }

    @Test
    void theUsersMappingStaysTheirs() {
        Table table = new Table("theirs", "a", ValueKind.STRING, "b", ValueKind.DECIMAL);
        try (Driver sink = new Driver(search, OVERRIDES, Table.json(EXACT))) {
            sink.http(
                    "PUT",
                    "/" + table.topic(),
                    "{'mappings': {'properties': {'a': {'type': 'text'}, 'b': {'type': 'long', 'ignore_malformed': true}}}}");
            sink.put(table.read(RED)).awaitProblem("The override of a is not applied");
            assertThat(indicesOf(sink, table.topic())).containsExactly(table.topic());
        }
    }

    @Test
    void anArchiveIsCopied() {
        Table table = new Table("archived", "a", ValueKind.STRING);
        try (Driver sink = new Driver(search, "keep.deleted", "true")) {
            sink.put(table.read(RED), table.delete(1))
                    .reconfigure(OVERRIDES, EXACT)
                    .awaitServing(table.topic(), table.topic() + "-gen-1");
            sink.expect(table.topic(), "{'1': " + RED + "}");
            assertThat(search.count(table.topic(), Table.json("{'match': {'a': 'Red'}}")))
                    .isOne();
        }
    }

    @Test
    void tablesThatShareAFieldChangeItOnlyToAWiderNumber() {
        Table one = new Table("shard1", "a", ValueKind.INT32);
        Table other = new Table("shard2", "a", ValueKind.STRING);
        try (Driver sink = new Driver(search, "index", "widened", "id", "${table}:${key}")) {
            sink.put(one.read("{'id': 1, 'a': 1}"))
                    .settle()
                    .put(other.read("{'id': 1, 'a': '2'}"))
                    .settle();
            sink.awaitProblem("It maps a as long, which does not fit all values of main.shop.shard2");
            assertThat(indicesOf(sink, "widened")).containsExactly("widened");
            sink.put(new Table("shard1", "a", ValueKind.DECIMAL).read("{'id': 1, 'a': 1.5}"))
                    .until(
                            "the index is swapped",
                            () -> indicesOf(sink, "widened").equals(List.of("widened-gen-1")));
            sink.expect("widened", "{'shard1:1': {'id': 1, 'a': 1.5}, 'shard2:1': {'id': 1, 'a': '2'}}");
        }
    }

    @Test
    void rowsMoveBetweenTheRebuiltIndicesOfAFamily() {
        Table table = new Table("family", "a", ValueKind.STRING, "b", ValueKind.INT32);
        try (Driver sink = new Driver(search, "index", "family-${row.b}", "routing", "${row.a}")) {
            String red = "{'id': 1, 'a': 'Red', 'b': 1}";
            String moved = "{'id': 1, 'a': 'Blue', 'b': 2}";
            sink.put(table.read(red)).reconfigure("index.settings", "{'number_of_shards': 3}");
            sink.put(table.read(red)).awaitServing("family-1", "family-1-gen-1");
            sink.put(table.read(red)).expect("family-*", "{'1': " + red + "}");
            sink.put(table.read(moved)).expect("family-*", "{'1': " + moved + "}");
            assertThat(search.count("family-1", Search.MATCH_ALL)).isZero();
        }
    }

    @Test
    void adoptsTheFieldsOfAnEarlierRelease() {
        Table before = new Table("adopted", "a", ValueKind.INT32);
        String name = before.topic();
        try (Driver sink = new Driver(search)) {
            upgrade(sink.put(before.read("{'id': 1, 'a': 1}")), name);
            sink.put(before.read("{'id': 1, 'a': 2}")).settle();
            sink.put(new Table("adopted", "a", ValueKind.DECIMAL).read("{'id': 1, 'a': 1.5}"))
                    .awaitServing(name, name + "-gen-1");
            assertThat(sink.http("GET", "/" + name + "/_mapping", "")
                            .findValue("team")
                            .asText())
                    .isEqualTo("search");
        }
    }

    @Test
    void anUpgradeAloneStartsNoRebuild() {
        Table table = new Table("upgraded", "a", ValueKind.STRING, "b", ValueKind.INT32, "tags", ValueKind.JSON);
        Table altered = new Table("upgraded", "a", ValueKind.STRING, "b", ValueKind.DECIMAL, "tags", ValueKind.JSON);
        String name = table.topic();
        try (Driver sink = new Driver(search, OVERRIDES, Table.json(EXACT))) {
            sink.http(
                    "PUT",
                    "/" + name,
                    "{'mappings': {'properties': {'a': {'type': 'text'}, 'tags': {'type': 'text'}}}}");
            upgrade(sink.put(table.read(RED)), name);
            sink.put(altered.read("{'id': 1, 'b': 1.5, 'tags': ['red']}")).settle();
            sink.awaitProblem("It maps b as long");
            assertThat(sink.problems().get(0))
                    .contains("The override of a is not applied", "Change it with millrace reindex")
                    .doesNotContain("tags");
            assertThat(indicesOf(sink, name)).containsExactly(name);
            assertThat(search.count(name, Table.json("{'match': {'tags': 'red'}}")))
                    .isOne();
        }
    }

    @Test
    void anUpgradeDoesNotWidenAFieldOnWhichTablesDifferedBefore() {
        Table one = new Table("differed1", "a", ValueKind.INT32);
        Table other = new Table("differed2", "a", ValueKind.DECIMAL);
        try (Driver sink = new Driver(search, "index", "differed", "id", "${table}:${key}")) {
            upgrade(sink.put(one.read("{'id': 1, 'a': 1}")), "differed");
            sink.put(one.read("{'id': 1, 'a': 2}")).settle();
            sink.put(other.read("{'id': 1, 'a': 1.5}")).settle().awaitProblem("It maps a as long");
            assertThat(indicesOf(sink, "differed")).containsExactly("differed");
        }
    }

    @Test
    void shardsWidenTheirFieldOnceAndAreExaminedAtAStart() {
        Origin first = new Origin("main", "shop_a", "tenants", "a");
        Table other = new Table(new Origin("main", "shop_b", "tenants", "b"), "p", ValueKind.INT32);
        String name = other.topic();
        try (Driver sink = new Driver(search, "targets", "all", "targets.all.tables", "shop_.[.]tenants")) {
            sink.put(new Table(first, "p", ValueKind.INT32).read("{'id': 1, 'p': 16}"), other.read("{'id': 2, 'p': 1}"))
                    .settle();
            sink.put(new Table(first, "p", ValueKind.DECIMAL).read("{'id': 1, 'p': 16.75}"))
                    .awaitServing(name, name + "-gen-1");
            sink.put(other.read("{'id': 2, 'p': 2}")).settle();
            assertThat(indicesOf(sink, name)).containsExactly(name + "-gen-1");
            assertThat(search.count(name, Table.json("{'range': {'p': {'gt': 16.5}}}")))
                    .isOne();

            sink.reconfigure("targets.all.index.aliases", "{'all-tenants': {}}")
                    .awaitServing("all-tenants", name + "-gen-1");
            sink.put(new Table(first, "p", ValueKind.STRING).read("{'id': 1, 'p': 'free'}"))
                    .awaitProblem("It maps p as double, which does not fit all values of main.tenants shard a");
        }
    }

    @Test
    void aTableThatIsRefusedChangesNothing() {
        try (Driver sink = new Driver(search, "index", "occupied")) {
            sink.put(new Table("occupant", "a", ValueKind.STRING).read(RED)).settle();
            sink.put(new Table("latecomer", "a", ValueKind.INT32).read("{'id': 1, 'a': 1}"))
                    .awaitProblem("It holds the documents of main.shop.occupant");
            assertThat(indicesOf(sink, "occupied")).containsExactly("occupied");
        }
    }

    @Test
    void noPassIsAwaitedOfAnArchiveThatSharesTheIndex() {
        Table kept = new Table("kept", "a", ValueKind.STRING);
        Table current = new Table("current", "a", ValueKind.STRING);
        try (Driver archive = new Driver(search, "index", "mixed", "id", "${table}:${key}", "keep.deleted", "true");
                Driver sink = new Driver(search, "index", "mixed", "id", "${table}:${key}")) {
            archive.put(kept.read(RED), kept.delete(1)).settle();
            sink.put(current.read(RED))
                    .reconfigure(OVERRIDES, EXACT)
                    .awaitProblem("waits for a pass of main.shop.current. ");
            sink.put(current.read(RED)).awaitServing("mixed", "mixed-gen-1");
            assertThat(search.count("mixed", Table.json("{'match': {'a': 'Red'}}")))
                    .isEqualTo(2);
        }
    }

    /** Leaves the index without the sink's notes, as an earlier release did, and starts a new task. */
    private static void upgrade(Driver sink, String index) {
        sink.settle().http("PUT", "/" + index + "/_mapping", "{'_meta': {'team': 'search'}}");
        sink.rebalance();
    }

    private static List<String> indicesOf(Driver sink, String name) {
        return sink.http("GET", "/" + name + "*?expand_wildcards=all", "")
                .propertyStream()
                .map(Map.Entry::getKey)
                .toList();
    }
}
