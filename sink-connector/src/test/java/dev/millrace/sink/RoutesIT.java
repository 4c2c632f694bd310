package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Search;
import java.io.IOException;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;

/** Where documents go. */
class RoutesIT {
    private final Search search = Nodes.selected();

    @Test
    void aSecondTableIsRefusedUnlessTheIdIsExplicit() {
        Table first = new Table("first", "a", ValueKind.INT32);
        Table second = new Table("second", "a", ValueKind.INT32);
        try (Driver one = new Driver(search, "index", "accident");
                Driver other = new Driver(search, "index", "accident", "errors.tolerance", "all")) {
            one.put(first.read("{'id': 1, 'a': 1}")).settle();
            assertThat(other.problem(second.delete(1))).contains(first.topic(), second.topic(), "${table}:${key}");
            one.expect("accident", "{'1': {'id': 1, 'a': 1}}");
        }
    }

    @Test
    void aRowThatMovesBetweenShardsSurvivesItsOldTablesDelete() {
        Table from = new Table("shard_0", "a", ValueKind.INT32);
        Table to = new Table("shard_1", "a", ValueKind.INT32);
        try (Driver sink = new Driver(search, "index", "shards", "id", "${key}")) {
            sink.put(from.read("{'id': 1, 'a': 0}"), from.read("{'id': 2, 'a': 0}"))
                    .settle();
            sink.put(to.read("{'id': 1, 'a': 1}"), from.delete(1), from.delete(2));
            sink.expect("shards", "{'1': {'id': 1, 'a': 1}}");
        }
    }

    @Test
    void aTableGoesToEveryTargetThatListsIt() {
        Table orders = new Table("orders_7");
        Table other = new Table("unlisted");
        try (Driver sink = new Driver(
                search,
                "id",
                "${server}:${table}:${key}",
                "targets",
                " live,\r\n kept ",
                "targets.live.tables",
                "shop\\.orders_\\d+",
                "targets.live.index",
                "Live",
                "targets.kept.tables",
                "x, MAIN\\.shop\\.orders_.*",
                "targets.kept.index",
                "kept",
                "targets.kept.id",
                "${key}",
                "targets.kept.keep.deleted",
                "true")) {
            sink.put(orders.read("{'id': 1}"), orders.read("{'id': 2}"), orders.delete(2), other.read("{'id': 3}"));
            sink.expect("live", "{'main:orders_7:1': {'id': 1}}");
            sink.expect("kept", "{'1': {'id': 1}, '2': {'id': 2}}");
            sink.expect(other.topic(), "{'main:unlisted:3': {'id': 3}}");
        }
    }

    @Test
    void commitsUnderTheOriginalTopicWhenATransformRenamesIt() {
        Table table = new Table("renamed");
        SinkRecord record = table.read("{'id': 1}");
        try (Driver sink = new Driver(search)) {
            sink.put(record.newRecord("_New", 0, record.keySchema(), record.key(), null, record.value(), null));
            sink.expect("new", "{'1': {'id': 1}}");
            assertThat(sink.committed.keySet()).singleElement().hasToString(table.topic() + "-0");
        }
    }

    @Test
    void aChangedRoutingLeavesNoSecondCopyEvenWithoutABeforeImage() {
        Table table = new Table("routed", "owner", ValueKind.INT32);
        try (Driver sink = new Driver(search, "routing", "${row.owner}")) {
            sink.http("PUT", "/" + table.topic(), "{'settings': {'number_of_shards': 4, 'refresh_interval': -1}}");
            for (int owner = 0; owner < 12; owner++) {
                sink.put(
                        table.read("{'id': 1, 'owner': " + owner + "}"),
                        table.read("{'id': 2, 'owner': " + owner + "}"));
                sink.settle();
                if (owner % 5 == 4) {
                    sink.rebalance();
                }
            }
            sink.put(table.read("{'id': 1, 'owner': null}"), table.delete(2));
            sink.expect(table.topic(), "{'1': {'id': 1, 'owner': null}}");
        }
    }

    @Test
    void anOldCopyGoesEvenIfItsRemovalIsRefusedAtFirst() throws IOException {
        Table table = new Table("reluctant", "code", ValueKind.STRING);
        try (Gateway gateway = new Gateway(search);
                Driver sink = new Driver(search, "connection.url", gateway.url(), "id", "${row.code}")) {
            sink.http("PUT", "/" + table.topic(), "{'settings': {'refresh_interval': -1}}");
            sink.put(table.read("{'id': 1, 'code': 'a'}")).settle();
            gateway.overloaded = action -> action.startsWith("{\"delete\"");
            sink.put(table.read("{'id': 1, 'code': 'b'}")).awaitRetries(2);
            gateway.overloaded = action -> false;
            sink.expect(table.topic(), "{'b': {'id': 1, 'code': 'b'}}");
        }
    }

    @Test
    void rowsMayTradeTheirIds() {
        Table table = new Table("traded", "code", ValueKind.STRING);
        try (Driver sink = new Driver(search, "id", "${row.code}")) {
            sink.put(table.read("{'id': 1, 'code': 'a'}"), table.read("{'id': 2, 'code': 'b'}"))
                    .settle();
            sink.put(
                    table.update("{'id': 1, 'code': 'a'}", "{'id': 1, 'code': 'c'}"),
                    table.update("{'id': 2, 'code': 'b'}", "{'id': 2, 'code': 'a'}"),
                    table.update("{'id': 1, 'code': 'c'}", "{'id': 1, 'code': 'b'}"));
            sink.expect(table.topic(), "{'b': {'id': 1, 'code': 'b'}, 'a': {'id': 2, 'code': 'a'}}");
        }
    }

    @Test
    void aRowMovesBetweenDateNamedIndicesAndIsSweptFromThem() {
        Table table = new Table("dated", "at", ValueKind.DATETIME);
        try (Driver sink = new Driver(search, "index", "dated-${row.at|yyyy.MM}");
                Driver copy = new Driver(search, "index", "dated-copy")) {
            copy.put(table.read("{'id': 1}")).settle();
            sink.put(table.delete(9), table.marker(0, 1), table.read("{'id': 1, 'at': '2024-05-06T07:08:09'}"))
                    .settle();
            sink.put(table.read("{'id': 1, 'at': '2024-06-01T00:00:00'}"), table.read("{'id': 2}"));
            sink.expect("dated-2024.05", "{}");
            sink.expect("dated-2024.06", "{'1': {'id': 1, 'at': '2024-06-01T00:00:00'}}");
            sink.expect("dated-null", "{'2': {'id': 2}}");
            sink.put(table.marker(Table.nextSeq(), 1)).expect("dated-*", "{'1': {'id': 1}}");
        }
    }

    @Test
    void aRowsTextStaysDataInIndexIdAndRouting() {
        Table table = new Table("text", "a", ValueKind.STRING);
        String text = "*,x/../_all?\\'}}\\n{\\'delete\\': %2F é";
        try (Driver sink = new Driver(search, "index", "text-${row.a}", "id", "${row.a}", "routing", "${row.a}")) {
            String row = "{'id': 1, 'a': '" + text + "'}";
            sink.put(table.read(row)).expect("text-*", "{'" + text + "': " + row + "}");
            sink.put(table.delete(1)).expect("text-*", "{}");
        }
    }

    @Test
    void followsAnAliasToItsNewIndex() {
        Table table = new Table("aliased", "a", ValueKind.KEYWORD);
        try (Driver sink = new Driver(search, "index", "current")) {
            sink.http("PUT", "/v1", "{'aliases': {'current': {}}}");
            sink.put(table.read("{'id': 1, 'a': 'x'}")).settle();
            sink.http("PUT", "/v2", "");
            sink.http(
                    "POST",
                    "/_aliases",
                    "{'actions': [{'remove_index': {'index': 'v1'}}, {'add': {'index': 'v2', 'alias': 'current'}}]}");
            sink.put(table.read("{'id': 2, 'a': 'y'}")).expect("v2", "{'2': {'id': 2, 'a': 'y'}}");
            assertThat(sink.mapping("v2").at("/a/type").asText()).isEqualTo("keyword");
            assertThat(sink.metric("IndicesLost")).isZero();
        }
    }

    @Test
    void removesOldCopiesBehindAnAliasThatRolledOver() {
        for (String id : new String[] {"", "${key}"}) {
            Table table = new Table("rolled", "a", ValueKind.INT32);
            String alias = "rolled" + id.length();
            try (Driver sink = new Driver(search, "index", alias, "id", id)) {
                sink.http("PUT", "/" + alias + "-000001", "{'aliases': {'" + alias + "': {'is_write_index': true}}}");
                sink.put(table.read("{'id': 1, 'a': 0}"), table.read("{'id': 2, 'a': 0}"), table.read("{'id': 3}"));
                sink.settle().http("POST", "/" + alias + "/_rollover", "");
                sink.put(table.read("{'id': 1, 'a': 1}"), table.delete(2));
                sink.expect(alias, "{'1': {'id': 1, 'a': 1}, '3': {'id': 3}}");
                sink.put(table.marker(Table.nextSeq(), 1)).expect(alias, "{}");
            }
        }
    }

    @Test
    void takesOverDocumentsThatAnotherProgramWrote() {
        Table table = new Table("taken", "a", ValueKind.STRING);
        try (Driver sink = new Driver(search, "index", "taken", "id", "${row.id}")) {
            sink.http("PUT", "/taken/_doc/1?version_type=external&version=987654321", "{'id': 1, 'a': 'old'}");
            sink.http("PUT", "/taken/_doc/2", "{'id': 2, 'a': 'old'}");
            sink.put(table.read("{'id': 1, 'a': 'new'}"), table.delete(2));
            sink.expect("taken", "{'1': {'id': 1, 'a': 'new'}}");
        }
    }

    @Test
    void namesAFieldThatATemplateLacks() {
        Table table = new Table("typo", "owner", ValueKind.INT32);
        try (Driver sink = new Driver(search, "routing", "${row.onwer}")) {
            assertThat(sink.problem(table.read("{'id': 1, 'owner': 1}"))).contains("no field onwer", "offset 0");
        }
    }
}
