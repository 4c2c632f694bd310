package dev.millrace.sink;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.ValueKind;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Search;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.connect.sink.SinkRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables and other programs each write their own fields of one document. */
class SharedDocumentsIT {
    private final Table goods = new Table("goods", "title", ValueKind.TEXT, "note", ValueKind.TEXT);
    private final Table stock = new Table("stock", "pieces", ValueKind.INT32);

    @ParameterizedTest
    @EnumSource(Search.Kind.class)
    void eachTableWritesAndRemovesOnlyItsOwn(Search.Kind kind) {
        try (Driver sink = sharing(Nodes.of(kind), "wares")) {
            SinkRecord first = goods.read("{'id': 1, 'title': 'pan', 'note': 'x'}");
            SinkRecord second = goods.read("{'id': 2, 'title': 'pot'}");
            SinkRecord pieces = stock.read("{'id': 1, 'pieces': 5}");
            sink.put(first, second, pieces, stock.read("{'id': 2, 'pieces': 7}"), stock.read("{'id': 3, 'pieces': 9}"))
                    .settle();
            sink.http("POST", "/wares/_update/1", "{'doc': {'likes': 1.50}}");
            sink.put(new Table("goods", "title", ValueKind.TEXT).read("{'id': 1, 'title': 'wok'}"));

            long pass = Table.nextSeq();
            sink.put(stock.read("{'id': 2, 'pieces': 8}"), stock.marker(pass, 1));
            String wok = "'1': {'id': 1, 'title': 'wok', 'likes': 1.5}";
            sink.expect("wares", "{" + wok + ", '2': {'id': 2, 'title': 'pot', 'pieces': 8}}");
            sink.put(goods.delete(2)).expect("wares", "{" + wok + ", '2': {'id': 2, 'pieces': 8}}");
            SinkRecord overtaken = stock.read("{'id': 4, 'pieces': 1}");
            sink.put(stock.delete(2), stock.delete(4)).expect("wares", "{" + wok + "}");

            sink.put(first, second, pieces, overtaken).expect("wares", "{" + wok + "}");
            sink.put(stock.read("{'id': 2, 'pieces': 1}"))
                    .expect("wares", "{" + wok + ", '2': {'id': 2, 'pieces': 1}}");
        }
    }

    @Test
    void concurrentWritersLoseNothing() {
        Search search = Nodes.selected();
        int rounds = 60;
        try (Driver one = sharing(search, "raced");
                Driver other = sharing(search, "raced")) {
            one.put(goods.read("{'id': 1, 'title': 't'}")).settle();
            CompletableFuture<Void> pieces = inThread(
                    rounds,
                    round -> other.put(stock.read("{'id': 1, 'pieces': " + round + "}"))
                            .settle());
            CompletableFuture<Void> likes = inThread(
                    rounds,
                    round -> one.http(
                            "POST", "/raced/_update/1?retry_on_conflict=99", "{'doc': {'f" + round + "': 1}}"));
            IntStream.range(0, rounds)
                    .forEach(round -> one.put(goods.read("{'id': 1, 'title': 't" + round + "'}"))
                            .settle());
            CompletableFuture.allOf(pieces, likes).join();
            String theirs = IntStream.range(0, rounds)
                    .mapToObj(round -> "'f" + round + "': 1")
                    .collect(Collectors.joining(", "));
            one.expect("raced", "{'1': {'id': 1, 'title': 't59', 'pieces': 59, " + theirs + "}}");
        }
    }

    @ParameterizedTest
    @EnumSource(Search.Kind.class)
    void aReplicaThatLagsLosesNothing(Search.Kind kind) throws IOException {
        Search search = Nodes.of(kind);
        try (Gateway gateway = new Gateway(search);
                Driver sink = sharing(search, "lagging").reconfigure("connection.url", gateway.url())) {
            String read = "{'docs': [{'_index': 'lagging', '_id': '1'}]}";
            sink.put(goods.read("{'id': 2}")).put(goods.delete(2)).settle();
            JsonNode absent = sink.http("POST", "/_mget", read);
            sink.put(goods.read("{'id': 1, 'title': 'pan'}")).settle();
            JsonNode older = sink.http("POST", "/_mget", read);
            sink.put(goods.read("{'id': 1, 'title': 'wok'}")).settle();
            for (JsonNode stale : List.of(absent, older)) {
                gateway.staleReads.addAll(Collections.nCopies(8, stale));
                sink.put(stock.read("{'id': 1, 'pieces': 5}"))
                        .expect("lagging", "{'1': {'id': 1, 'title': 'wok', 'pieces': 5}}");
                gateway.staleReads.addAll(Collections.nCopies(8, stale));
                sink.put(stock.delete(1)).expect("lagging", "{'1': {'id': 1, 'title': 'wok'}}");
                assertThat(gateway.staleReads).isEmpty();
            }
            // The six records were the only writes.
            assertThat(sink.http("GET", "/lagging/_doc/1", "").path("_version").asInt())
                    .isEqualTo(6);
        }
    }

    @Test
    void aHiddenColumnLeavesADocumentThatWasEditedBeforeItWasShared() {
        String overrides = Table.json("{'note': {'type': 'keyword'}, 'likes': {'type': 'long'}}");
        try (Driver sink = new Driver(Nodes.selected(), "index", "edited", "mapping.overrides", overrides)) {
            sink.put(goods.read("{'id': 1, 'title': 'pan', 'note': 'secret'}")).settle();
            sink.http("POST", "/edited/_update/1", "{'doc': {'likes': 2, 'seen': 3}}");
            sink.reconfigure("write.method", "upsert")
                    .put(new Table("goods").read("{'id': 1}"))
                    .expect("edited", "{'1': {'id': 1, 'likes': 2, 'seen': 3}}");
        }
    }

    @Test
    void aPartFollowsItsRowToAnotherDocument() {
        Table price = new Table("price", "goods", ValueKind.INT32, "cents", ValueKind.INT32);
        try (Driver sink = new Driver(
                Nodes.selected(),
                "index",
                "priced",
                "write.method",
                " Upsert ",
                "targets",
                "p",
                "targets.p.tables",
                "shop\\.price",
                "targets.p.id",
                "${row.goods}")) {
            sink.put(goods.read("{'id': 1, 'title': 'pan'}"), price.read("{'id': 1, 'goods': 1, 'cents': 5}"))
                    .settle();
            sink.put(price.read("{'id': 1, 'goods': 2, 'cents': 6}"))
                    .expect("priced", "{'1': {'id': 1, 'title': 'pan'}, '2': {'id': 1, 'goods': 2, 'cents': 6}}");
            sink.put(price.delete(1)).expect("priced", "{'1': {'id': 1, 'title': 'pan'}}");
        }
    }

    @ParameterizedTest
    @EnumSource(Search.Kind.class)
    void othersFieldsLastThroughARebuild(Search.Kind kind) {
        Table json = new Table("goods", "title", ValueKind.JSON);
        try (Driver sink = sharing(Nodes.of(kind), "reshaped")) {
            sink.put(
                            goods.read("{'id': 1, 'title': '{}'}"),
                            goods.read("{'id': 2, 'title': '[]'}"),
                            stock.read("{'id': 3, 'pieces': 3}"))
                    .settle();
            sink.put(json.read("{'id': 1, 'title': {'a': 1}}"))
                    .settle()
                    .put(stock.read("{'id': 1, 'pieces': 5}"))
                    .settle();
            sink.http("POST", "/reshaped/_update/1", "{'doc': {'likes': 2}}");
            sink.put(json.delete(2)).awaitServing("reshaped", "reshaped-gen-1");
            sink.expect(
                    "reshaped",
                    "{'1': {'id': 1, 'title': {'a': 1}, 'pieces': 5, 'likes': 2}, '3': {'id': 3, 'pieces': 3}}");
            sink.put(stock.marker(Table.nextSeq(), 1))
                    .expect("reshaped", "{'1': {'id': 1, 'title': {'a': 1}, 'likes': 2}}");
        }
    }

    @Test
    void takesOverDocumentsThatWereWrittenWholeAndBack() {
        try (Driver sink = new Driver(Nodes.selected(), "index", "switched")) {
            sink.put(
                    goods.read("{'id': 1, 'title': 'pan'}"),
                    goods.read("{'id': 2, 'title': 'pot'}"),
                    goods.read("{'id': 3}"));
            sink.reconfigure("write.method", "upsert")
                    .put(stock.read("{'id': 1, 'pieces': 5}"))
                    .settle();
            long pass = Table.nextSeq();
            sink.put(goods.read("{'id': 3}"), goods.marker(pass, 1))
                    .expect("switched", "{'1': {'id': 1, 'pieces': 5}, '3': {'id': 3}}");
            sink.reconfigure("write.method", "insert", "id", "${key}");
            sink.put(goods.marker(Table.nextSeq(), 1)).expect("switched", "{'1': {'id': 1, 'pieces': 5}}");
        }
    }

    @Test
    void opensADocumentOfFormat2() {
        try (Driver sink = sharing(Nodes.selected(), "stored")) {
            sink.put(stock.read("{'id': 9}")).settle();
            sink.http("PUT", "/stored/_doc/1", Project.resource(getClass(), "version-2-document.json"));
            sink.put(stock.marker(Table.nextSeq(), 1)).expect("stored", "{'1': {'id': 1, 'title': 'pan'}}");
        }
    }

    @Test
    void pausesWhereDocumentsCannotBeReadBackWhole() {
        try (Driver sink = sharing(Nodes.selected(), "pruned")) {
            sink.http("PUT", "/pruned", "{'mappings': {'_source': {'excludes': ['embedding']}}}");
            assertThat(sink.problem(stock.read("{'id': 1}"))).contains("_source is whole");
        }
    }

    private static Driver sharing(Search search, String index) {
        return new Driver(search, "index", index, "write.method", "upsert");
    }

    private static CompletableFuture<Void> inThread(int rounds, IntConsumer round) {
        return CompletableFuture.runAsync(
                () -> IntStream.range(0, rounds).forEach(round), work -> new Thread(work).start());
    }
}
