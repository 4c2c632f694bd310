package dev.millrace.elasticsearch.source;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.elasticsearch.SearchClient;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.HostedServices;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.SearchProxy;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The real tasks on a real node. */
@ParameterizedClass
@MethodSource("kinds")
class SearchSourceIT {
    private static final Documents NONE = new Documents(Map.of());

    private static Search search;

    @Parameter
    Search.Kind kind;

    static Stream<Search.Kind> kinds() {
        return System.getProperty("millrace.search") == null
                ? Stream.of(Search.Kind.ES8, Search.Kind.OPENSEARCH)
                : Stream.of(Search.Kind.selected());
    }

    @BeforeParameterizedClassInvocation
    static void startServer(Search.Kind kind) {
        search = Search.start(kind);
    }

    @AfterParameterizedClassInvocation
    static void stopServer() {
        search.close();
    }

    /** Offsets outlive releases. These are in the midst of a pass, with their polls at the eighth document. */
    @ParameterizedTest
    @CsvSource({"'', version-1-by-seq-no.json, 6 7 9", "n, version-1-by-field.json, 6 7 8 9"})
    void goesOnFromAnOffsetOfVersionOne(String field, String fixture, String owed) {
        try (Library library = new Library(search, field)) {
            library.send("DELETE", "/" + library.index, "");
            library.fill(1, 9, id -> "{\"n\": " + id * 10 + "}");
            library.source.start();
            library.rest();
            library.source.storeOffsets();
            // It is made of the index's UUID.
            Object identity = library.source
                    .storedOffsets()
                    .get(Map.of("server", "p", "index", library.index))
                    .get("identity");

            library.source.storeOffsets(Project.resource(getClass(), fixture)
                    .replace("$INDEX", library.index)
                    .replace("\"$IDENTITY\"", Json.write(identity)));
            library.source.start();
            assertThat(library.rest()).containsOnly(owed.split(" "));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "at", "fine", "n"})
    void findsTiesBeyondAPageAndLateDocumentsAndSendsNothingTwice(String field) {
        String stamped =
                "{\"at\": \"2024-01-01T08:00:%1$s\", \"fine\": \"2024-01-01T08:00:%1$s.123456789Z\", \"n\": %1$s, \"a\": %2$d}";
        try (Library library = new Library(search, field)) {
            library.fill(1, 100, id -> stamped.formatted(30, id));
            library.put("bare", "{}");
            library.send("POST", "/" + library.index + "/_refresh", "");
            library.source.set("page.max.rows", "20").start();
            library.mirror();
            assertThat(library.rest()).hasSize(101);

            library.fill(91, 200, id -> stamped.formatted(30, -id));
            library.put("late", stamped.formatted(10, 0));
            library.mirror();
            assertThat(library.rest()).hasSize(111);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "at"})
    void resumesALoadAndFindsDeletesByAPass(String field) {
        try (Library library = new Library(search, field)) {
            library.fill(1, 1_000, id -> "{\"at\": " + id * 100_000L + "}");
            library.source
                    .set("page.max.rows", "50", "snapshot.max.rows.per.second", "200")
                    .start();
            library.source.pollUntil(
                    "a part is loaded", () -> library.source.sent().size() > 100);
            library.source.storeOffsets();
            library.source.set("snapshot.max.rows.per.second", "0").start();
            library.mirror();
            assertThat(library.rest()).hasSizeBetween(1_000, 1_020);

            library.source.storeOffsets();
            library.send(
                    "POST",
                    "/" + library.index + "/_bulk",
                    "{\"delete\": {\"_id\": \"7\"}}\n{\"delete\": {\"_id\": \"8\"}}\n");
            library.source.set("pass.interval.ms", "1").start();
            library.mirror();
        }
    }

    @Test
    void makesNoPassWhileEveryWriteLeavesADocumentEvenOnAnIndexThatNeverRefreshes() {
        try (Library library = new Library(search, "")) {
            library.send("PUT", "/" + library.index + "/_settings", "{\"refresh_interval\": -1}");
            library.put("1", "{}");
            library.put("1", "{\"a\": 1}");
            library.source.set("pass.interval.ms", "1").start();
            assertThat(library.rest()).containsExactly("1");

            library.put("1", "{\"a\": 2}");
            library.put("2", "{}");

            assertThat(library.rest()).containsExactlyInAnyOrder("1", "2");
            assertThat(library.metrics().getPasses()).containsEntry(library.index, 1L);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "n"})
    void followsIndicesThatComeGoAndAreMadeAgain(String field) {
        try (Library library = new Library(search, field)) {
            String other = library.index + "+é";
            String path = SearchClient.path(other);
            library.fill(1, 20, id -> "{\"n\": " + id + "}");
            library.source.set("tasks.max", "2").start();
            library.mirror();
            library.send("PUT", path, "");
            library.send("PUT", path + "/_doc/1?refresh", "{\"n\": 1}");
            library.source.expect(other, new Documents(Map.of("1", Json.parse("{\"n\": 1}"))));

            library.source.storeOffsets();
            library.source.close();
            library.send("DELETE", "/" + library.index, "");
            library.create(library.index);
            library.fill(15, 60, id -> "{\"n\": 0}");
            library.source.start();
            library.mirror();

            library.send("DELETE", path, "");
            library.source.expect(other, NONE);
        }
    }

    @Test
    void sendsNoWriteBeforeTheGlobalCheckpointHasPassedIt() {
        try (Library library = new Library(search, "")) {
            library.send("DELETE", "/" + library.index, "");
            library.send(
                    "PUT",
                    "/" + library.index,
                    "{\"settings\": {\"translog.durability\": \"async\", \"translog.sync_interval\": \"1h\"}}");
            library.source.start();
            library.rest();

            library.put("1?refresh", "{}");
            assertThat(library.rest()).isEmpty();

            library.send("PUT", "/" + library.index + "/_settings", "{\"translog.durability\": \"request\"}");
            library.put("2", "{}");
            library.mirror();
        }
    }

    @Test
    void aReplyThatIsCutOffMovesNoCursor() {
        try (Library library = new Library(search, "");
                Proxy proxy = Proxy.to(search.port())) {
            library.fill(1, 600, id -> "{\"text\": \"" + "x".repeat(1_000) + "\"}");
            proxy.cutAfter(150_000);
            library.source
                    .set("connection.url", "http://" + search.host() + ":" + proxy.port())
                    .start();
            library.source.pollUntil(
                    "a search has failed", () -> library.metrics().getRetries() > 0);
            proxy.heal();

            assertThat(library.rest()).hasSize(600).doesNotHaveDuplicates();
        }
    }

    @Test
    void scrollsALongWayOnceAndLosesNothingToAScrollThatBreaks() {
        try (Library library = new Library(search, "")) {
            library.fill(1, 18_000, id -> "{}");
            library.source.set("page.max.rows", "100").start();
            assertThat(library.rest()).hasSize(18_000).doesNotHaveDuplicates();
            assertThat(scrolls(library, "scroll_total")).isEqualTo(3);

            library.fill(18_001, 36_000, id -> "{}");
            library.source.pollUntil("a scroll is open", () -> scrolls(library, "scroll_current") > 0);
            library.send("DELETE", "/_search/scroll/_all", "");
            library.mirror();
        }
    }

    @Test
    void readsFromThePrimaryWhereReplicasLagAndKeepsVectorsThatTheServerLeavesOut() {
        SearchProxy.Service service = kind == Search.Kind.OPENSEARCH
                ? HostedServices.laggingReplica(search)
                : HostedServices.hidingVectors(search, "v");
        try (SearchProxy proxy = new SearchProxy(service);
                Library library = new Library(search, "")) {
            library.put("1", "{\"v\": [0.5, 1.5], \"secret\": 1}");
            library.source
                    .set("connection.url", proxy.url(), "field.exclude.list", "secret")
                    .start();
            library.source.expect(library.index, new Documents(Map.of("1", Json.parse("{\"v\": [0.5, 1.5]}"))));
        }
    }

    @Test
    void refusesElasticServerless() {
        try (SearchProxy proxy = new SearchProxy(HostedServices.elasticServerless(search));
                Library library = new Library(search, "")) {
            assertThat(library.source
                            .set("connection.url", proxy.url())
                            .problems()
                            .get("indices"))
                    .contains("not available when running in serverless mode");
        }
    }

    private static long scrolls(Library library, String count) {
        return library.send("GET", "/" + library.index + "/_stats/search", "")
                .at("/_all/total/search/" + count)
                .asLong();
    }

    @Test
    void waitsForAClosedIndexAndSweepsNothingOfIt() {
        try (Library library = new Library(search, "")) {
            library.put("1", "{}");
            library.source.start();
            library.rest();
            library.send("POST", "/" + library.index + "/_close", "");
            library.source.pollUntil(
                    "it has tried often", () -> library.metrics().getRetries() > 3);
            assertThat(library.source.documents(library.index).byId()).containsOnlyKeys("1");

            library.send("POST", "/" + library.index + "/_open", "");
            library.put("2", "{}");
            library.mirror();
        }
    }

    @Test
    void holdsAnIndexThatAnotherClusterLacksUntilItIsNamed() {
        try (Library library = new Library(search, "")) {
            library.put("1", "{}");
            library.source.start();
            library.rest();
            library.source.storeOffsets();
            library.source.close();
            library.source
                    .storedOffsets()
                    .get(Map.of("server", "p", "index", library.index))
                    .put("server_identity", "another");
            library.send("DELETE", "/" + library.index, "");

            library.source.start();
            library.source.pollUntil(
                    "it has tried often", () -> library.metrics().getRetries() > 3);
            assertThat(library.metrics().getTroubledTables().get(library.index)).startsWith("missing");
            assertThat(library.source.documents(library.index).byId()).containsOnlyKeys("1");

            library.source.set("reread.tables", library.index).start();
            library.source.pollUntil(
                    "it is swept",
                    () -> library.source.documents(library.index).byId().isEmpty());
        }
    }

    @Test
    void leavesOutAnIndexWhoseTrackingFieldHasTheWrongType() {
        try (Library library = new Library(search, "at")) {
            String other = library.index + "-text";
            library.source.start();
            library.send("PUT", "/" + other, "{\"mappings\": {\"properties\": {\"at\": {\"type\": \"keyword\"}}}}");

            library.source.pollUntil("it is reported", () -> library.metrics().getTroubledTableCount() == 1);
            assertThat(library.metrics().getTroubledTables().get(other)).startsWith("unusable");
            assertThat(library.source.problems()).isEmpty();
            library.put("1", "{\"at\": 1}");
            library.mirror();
            library.send("DELETE", "/" + other, "");
        }
    }

    @Test
    void appliesTheQueryTheFieldListsAndAnAliasesFilter() {
        try (Library library = new Library(search, "")) {
            String alias = "alias-" + library.index;
            library.fill(
                    1,
                    6,
                    id -> "{\"n\": %d, \"tag\": \"t%d\", \"who\": {\"name\": \"x\", \"secret\": 1}}"
                            .formatted(id, id % 2));
            library.send(
                    "PUT", "/" + library.index + "/_alias/" + alias, "{\"filter\": {\"term\": {\"tag\": \"t0\"}}}");
            library.source.set(
                    "indices", " " + alias + " ,\r\n", "query", "{\"query\": {\"range\": {\"n\": {\"gt\": 4}}}}");
            library.source
                    .set("field.include.list", "n, who.*", "field.exclude.list", "*.secret", "pass.interval.ms", "500")
                    .start();

            assertThat(library.rest()).containsOnly("6");
            assertThat(library.source.documents(library.index).byId().get("6"))
                    .isEqualTo(Json.parse("{\"n\": 6, \"who\": {\"name\": \"x\"}}"));

            library.put("6", "{\"n\": 6, \"tag\": \"t1\"}");
            library.source.expect(library.index, NONE);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "true"})
    void passesAnyDocumentThroughWithItsRoutingAndInPagesOfBoundedSize(String compression) {
        String odd =
                "{\n \"big\": 123456789012345678901234567890, \"exact\": 0.10000000000000000000001, \"mixed\": [1, \"a\", null, {\"b\": []}],"
                        + " \"\\u00e9\\\"\": \"😀\"}";
        try (Library library = new Library(search, "")) {
            library.put("a%2Fb%20c?routing=r1", odd);
            library.source.set("connection.compression", compression);
            library.put("commented", "{\"a\": /* } */ 1}");
            library.fill(1, 30, id -> "{\"text\": \"" + "x".repeat(id == 1 ? 900_000 : 100_000) + "\"}");
            library.source
                    .set("max.queue.size.in.bytes", Integer.toString(1 << 20))
                    .start();

            assertThat(library.rest()).hasSize(32);
            Map<String, JsonNode> documents =
                    library.source.documents(library.index).byId();
            assertThat(documents.get("a/b c:r1")).isEqualTo(Json.parse(odd));
            assertThat(documents.get("commented")).isEqualTo(Json.parse("{\"a\": 1}"));
            assertThat(library.metrics().getRetries()).isZero();
        }
    }

    @Test
    void takesTheTimeFromTheServer() {
        try (Library library = new Library(search, "")) {
            SearchSourceSettings settings =
                    SearchSourceSettings.of(Project.exampleSearchSource(search, "p", library.index));
            try (SourceCluster cluster = new SourceCluster(new SearchClient(settings.connection()))) {
                long before = System.currentTimeMillis();

                assertThat(new IndexCatalog(cluster, settings.documents())
                                .serverMillis()
                                .orElseThrow())
                        .isBetween(before, System.currentTimeMillis());
            }
        }
    }

    @Test
    void validationRefusesAFieldToHideThatNeitherMappingsNorDocumentsHave() {
        try (Library library = new Library(search, "")) {
            String exclude = "field.exclude.list";
            library.put("1?refresh", "{\"who\": [{\"secret\": 1}]}");
            assertThat(library.source.set(exclude, "tag, who, *.secret").problems())
                    .isEmpty();
            assertThat(library.source.set(exclude, "who.secert").problems().get(exclude))
                    .contains("who.secret");
            assertThat(library.source.set(exclude, "Tag").problems()).containsOnlyKeys(exclude);

            library.source
                    .set("field.exclude.allow.missing", "true", "transforms", "hide")
                    .set("transforms.hide.type", "dev.millrace.transforms.MaskFields")
                    .set("transforms.hide.fields", "who.secret, tga");
            assertThat(library.source.problems()).containsOnlyKeys("transforms.hide.fields");
            assertThat(library.source
                            .set("transforms.hide.fields", "who.secret")
                            .problems())
                    .isEmpty();
        }
    }

    @Test
    void validationNamesEachCauseOnItsSetting() {
        try (Library library = new Library(search, "")) {
            library.put("1?refresh", "{}");
            assertThat(library.source.problems()).isEmpty();
            assertThat(library.source.set("tracking.field", "at").problems()).isEmpty();

            assertThat(library.source.set("tracking.tiebreaker.field", "nope").problems())
                    .containsOnlyKeys("tracking.tiebreaker.field");
            library.source.set("tracking.tiebreaker.field", "tag");
            assertThat(library.source.set("tracking.field", "tag").problems().get("tracking.field"))
                    .contains("mapped as keyword");
            assertThat(library.source.set("tracking.field", "nope").problems().get("tracking.field"))
                    .contains("No selected index has");
            library.source.set("tracking.field", "");
            assertThat(library.source.set("query", "{\"nope\": {}}").problems()).containsOnlyKeys("query");
            assertThat(library.source
                            .set("query", "", "indices", "nope, none-*")
                            .problems()
                            .get("indices"))
                    .contains("alias nope")
                    .doesNotContain("none");
        }
    }
}
