package dev.millrace.cli.verify;

import static dev.millrace.testbed.TestbedException.attempt;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.cli.Cli;
import dev.millrace.cli.Millrace;
import dev.millrace.cli.SharedStack;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Wait;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** They mostly wait, so they run side by side. */
@Execution(ExecutionMode.CONCURRENT)
class VerifyIT {
    private static final String DIGITS = """
            CREATE VIEW d AS SELECT 0 i UNION SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4
              UNION SELECT 5 UNION SELECT 6 UNION SELECT 7 UNION SELECT 8 UNION SELECT 9;
            CREATE TABLE t (id INT PRIMARY KEY, a INT, note MEDIUMTEXT);
            INSERT INTO t SELECT w.i * 1000 + x.i * 100 + y.i * 10 + z.i, 0, 'n' FROM d w, d x, d y, d z WHERE w.i < 3;
            """;

    @Test
    void knowsColumnsByTheirEscapedNames() {
        try (Line line = new Line("vnames", """
                CREATE TABLE t (id INT PRIMARY KEY, `No.` INT, _id INT, `b.1` INT);
                INSERT INTO t VALUES (1, 1, 1, 1), (2, 2, 2, 2);
                """).start(2)) {
            // The index has made an object of b by now, so it escapes another name than a new index would.
            line.sql("ALTER TABLE t ADD b INT; UPDATE t SET b = 3 WHERE id = 1");
            line.unlogged("UPDATE t SET `No.` = 9 WHERE id = 2");
            assertThat(line.findings()).containsExactly("stale t/2 No%2E");
            line.run("repair").expect(0);
            line.run("reindex").expect(0);
            line.run("verify").expect(0);
        }
    }

    @Test
    void findsAndMendsEditsInTheIndex() {
        try (Line line = new Line("vedit", """
                CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(20), exact DECIMAL(30, 2));
                INSERT INTO t VALUES (1, 'secret', 1), (2, 'b', 2), (3, 'c', 3), (4, 'd', 4), (5, 'e', 10),
                  (6, 'f', 1234567890123456789012.01), (7, 'g', 7);
                CREATE TABLE u (id INT PRIMARY KEY);
                INSERT INTO u VALUES (1);
                """).start(8)) {
            line.sql("ALTER TABLE t ADD later INT");
            line.http("PUT", "/$N-t/_settings", "{'index.gc_deletes': '5s'}");
            line.http("POST", "/$N-t/_update/1", "{'doc': {'a': 'edited'}}");
            line.http("DELETE", "/$N-t/_doc/2", "");
            line.http("PUT", "/$N-t/_doc/3?version_type=external&version=9000000000000000000", "{'id': 3}");
            line.http("POST", "/$N-t/_update/4", "{'doc': {'added': 1}}");
            line.http("PUT", "/$N-t/_doc/5", "{'exact': 1e1, 'a': 'e', 'id': 5}");
            line.http("PUT", "/$N-t/_doc/6", "{'id': 6, 'a': 'f', 'exact': 1234567890123456789012.02}");
            line.http("PUT", "/$N-t/_doc/guest", "{'a': 'x'}");
            line.http(
                    "PUT",
                    "/$N-u/_doc/7",
                    line.http("GET", "/$N-t/_source/7", "").toString());

            Cli plan = line.run("repair", "--dry-run", "--json").expect(1);
            assertThat(line.differences(plan.json().path("found")))
                    .containsExactlyInAnyOrder(
                            "stale t/1 a",
                            "missing t/2",
                            "stale t/3 a,exact",
                            "stale t/4 added",
                            "stale t/6 exact",
                            "foreign t/guest",
                            "stray u/7");
            assertThat(plan.out() + plan.err()).doesNotContain("secret", "edited");
            assertThat(line.count("$N-u")).isEqualTo(2);

            assertThat(line.differences(
                            line.run("repair", "--json").expect(1).json().path("left")))
                    .containsExactly("foreign t/guest");
            line.run("verify", "--allow-foreign").expect(0);
            line.run("repair", "--delete-foreign").expect(0);
            assertThat(line.count("$N-*")).isEqualTo(8);
        }
    }

    @Test
    void followsKeysJoinsTransformsAndTargets() {
        try (Line line = new Line("vshape", """
                CREATE TABLE k (s SET('a', 'b'), d DATE, f TINYINT(1), w VARCHAR(30), v INT, PRIMARY KEY (s, d, f, w));
                INSERT INTO k VALUES ('a,b', '0000-00-00', 2, '${env:HOME}', 1), ('', '2024-01-02', 0, 'x:y', 1);
                CREATE TABLE o (id INT PRIMARY KEY, owner INT, year INT, hidden INT);
                INSERT INTO o VALUES (1, 1, 2023, 0), (2, 2, 2024, 0), (3, 3, 2024, 0), (4, 4, 2024, 1);
                CREATE TABLE item (id INT PRIMARY KEY, o_id INT, n INT, KEY (o_id));
                INSERT INTO item VALUES (1, 1, 1), (2, 1, 1);
                """)) {
            line.source(
                            "table.include.list=$N\\.(k|o)",
                            "tinyint1.as.boolean=true",
                            "documents=whole",
                            "documents.whole.table=$N.o",
                            "documents.whole.where=id < 2",
                            "documents.whole.embed.items.table=$N.item",
                            "documents.whole.embed.items.on=id = o_id",
                            "transforms=shown",
                            "transforms.shown.type=dev.millrace.transforms.FilterRows",
                            "transforms.shown.tables=$N\\.o",
                            "transforms.shown.condition=row.hidden == 0")
                    .sink(
                            "transforms=rename",
                            "transforms.rename.type=dev.millrace.transforms.RenameFields",
                            "transforms.rename.renames=v:value",
                            "transforms.rename.predicate=keys",
                            "predicates=keys",
                            "predicates.keys.type=org.apache.kafka.connect.transforms.predicates.TopicNameMatches",
                            "predicates.keys.pattern=.*\\.k",
                            "targets=years,archive",
                            "targets.years.tables=$N\\.o",
                            "targets.years.index=$N-y${row.year}",
                            "targets.years.routing=${row.owner}",
                            "targets.archive.tables=$N\\.o",
                            "targets.archive.index=$N-archive",
                            "targets.archive.keep.deleted=true");
            line.http("PUT", "/$N-first", "{'aliases': {'$N-whole': {}}}");
            line.start(9).unlogged("""
                    UPDATE k SET v = 2 WHERE f = 2;
                    UPDATE item SET n = 2 WHERE id = 2;
                    UPDATE o SET year = 2023 WHERE id = 2;
                    UPDATE o SET hidden = 1 WHERE id = 3;
                    """);
            JsonNode found = line.run("repair", "--json").expect(0).json().path("found");
            assertThat(line.differences(found))
                    .hasSize(6)
                    .contains(
                            "stale whole/1 items",
                            "missing y2023/2",
                            "stray y2024/2",
                            "stale archive/2 year",
                            "stray y2024/3")
                    .anyMatch(one -> one.matches("stale k/.* value"));
            line.run("verify").expect(0);
            assertThat(line.count("$N-archive")).isEqualTo(3);

            line.unlogged("UPDATE o SET owner = 9 WHERE id = 1");
            assertThat(line.findings("--table", " O "))
                    .containsExactlyInAnyOrder("stale y2023/1 owner,_routing", "stale archive/1 owner");
        }
    }

    @Test
    void raisesNoFalseAlarmUnderWritesAndNoSilenceWhenStopped() {
        try (Line line = new Line("vlive", DIGITS).start(3000)) {
            line.unlogged(
                    "UPDATE t SET a = 1 WHERE id = 5; DELETE FROM t WHERE id = 6; INSERT INTO t (id) VALUES (-1)");
            AtomicBoolean writing = new AtomicBoolean(true);
            CompletableFuture<Void> writer = CompletableFuture.runAsync(
                    () -> {
                        // The SLEEP is the input: a row is gone for long enough that a scan can miss it.
                        for (int i = 0; writing.get(); i++) {
                            line.sql("""
                                    UPDATE t SET a = a + 1 WHERE id IN (100, 101, 102, 103) OR id % 500 = $I + 200;
                                    UPDATE t SET a = 1 - a WHERE id = 104;
                                    DELETE FROM t WHERE id = 1000 + $I;
                                    DO SLEEP(0.02);
                                    INSERT INTO t VALUES (1000 + $I, 7, 'back');
                                    """.replace("$I", String.valueOf(i % 200)));
                        }
                    },
                    task -> new Thread(task).start());
            try {
                assertThat(line.findings("--rate", "2000", "--settle", "10s"))
                        .containsExactlyInAnyOrder("stale t/5 a", "stray t/6", "missing t/-1");
            } finally {
                writing.set(false);
                writer.join();
            }
            line.sink.stop();
            line.sql("UPDATE t SET a = -1 WHERE id = 7");
            JsonNode report = line.run("verify", "--json").expect(1).json();
            assertThat(line.differences(report)).contains("stale t/7 a");
            assertThat(report.at("/summary/doubt").asText()).isEqualTo("vlive-sink is STOPPED.");
            assertThat(line.run("repair").expect(2).err()).contains("Nothing was changed");
        }
    }

    /** A sink that is slow to fetch leaves the index as quiet as one that passes over unchanged documents. */
    @Test
    void waitsForABusySinkWhileTheIndexIsQuiet() {
        try (Line line = new Line("vquiet", "CREATE TABLE t (id INT PRIMARY KEY, a INT); INSERT INTO t VALUES (7, 7)")
                .sink("consumer.override.fetch.min.bytes=50000000", "consumer.override.fetch.max.wait.ms=3000")
                .start(1)) {
            line.sql("UPDATE t SET a = -1 WHERE id = 7");
            line.run("verify", "--settle", "0").expect(0);
        }
    }

    @Test
    void outlastsConnectionsThatBreak() {
        Search search = SharedStack.get().search();
        try (Proxy proxy = Proxy.to(search.port());
                Line line = new Line("vcut", DIGITS)
                        .sink("connection.url=http://" + search.host() + ":" + proxy.port(), "retry.backoff.max.ms=500")
                        .start(3000)) {
            line.http("DELETE", "/$N-t/_doc/7", "");
            // In the first page of documents, and in a later one, which cannot be asked for again.
            Map.of(30_000, "Waiting for the search cluster.", 400_000, "Beginning anew.")
                    .forEach((bytes, note) -> {
                        proxy.cutAfter(bytes);
                        Cli run = line.run("verify", "--json", "--rate", "3000").expect(1);
                        assertThat(line.differences(run.json())).containsExactly("missing t/7");
                        assertThat(run.err()).contains(note);
                    });
        }
    }

    @Test
    void bringsBackADeletedIndexThroughOtherConverters() {
        String json = "org.apache.kafka.connect.json.JsonConverter";
        String[] converters = {
            "key.converter=" + json, "value.converter=" + json, "value.converter.schemas.enable=false"
        };
        // The large rows lie beyond those that the size of a page is judged by.
        try (Line line = new Line("vlost", DIGITS + "UPDATE t SET note = REPEAT('x', 450000) WHERE id >= 2970;")
                .source(converters)
                .sink(converters)
                .start(3000)) {
            line.http("DELETE", "/$N-t", "");
            JsonNode repair =
                    line.run("repair", "--json", "--limit", "2").expect(0).json();
            assertThat(repair.at("/found/summary/differences").asInt()).isEqualTo(3000);
            assertThat(repair.at("/found/differences")).hasSize(2);
            assertThat(repair.at("/steps/0").asText()).isEqualTo("have vlost-source read all of vlost.t again");
            assertThat(line.count("$N-t")).isEqualTo(3000);
        }
    }

    @Test
    void mendsAPolledStatementAndSparesOthersInASharedIndex() {
        try (Line line = new Line("vpoll", """
                CREATE TABLE t (id INT PRIMARY KEY, a INT, rev INT, KEY (rev));
                INSERT INTO t VALUES (1, 1, 1), (2, 2, 2), (3, 3, 3);
                """, true)) {
            line.source(
                            "tracking.column=rev",
                            "poll.interval.ms=200",
                            "lookback.ms=0",
                            "lookback.min.rows=0",
                            "statement=SELECT id, a * :factor AS twice, rev FROM t",
                            "statement.parameters={\"factor\": 2}",
                            "statement.name=$N.view",
                            "statement.key.columns=id")
                    .sink("index=$N-all", "id=${table}:${key}")
                    .start(6);
            line.http("PUT", "/$N-all/_doc/theirs", "{'_origin': {'table': 'other.shop.t'}}");
            line.http("PUT", "/$N-all/_doc/view:1", "{'id': 1, 'twice': 3, 'rev': 1}");
            line.http("DELETE", "/$N-all/_doc/t:2", "");
            assertThat(line.differences(
                            line.run("repair", "--json").expect(0).json().path("found")))
                    .containsExactlyInAnyOrder("stale all/view:1 twice", "missing all/t:2");
            assertThat(line.count("$N-all")).isEqualTo(7);
        }
    }

    @Test
    void keepsVerifyingAndPublishesTheDrift() {
        StringWriter printed = new StringWriter();
        try (Line line =
                new Line("vdrift", "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1);").start(1)) {
            PrintWriter out = new PrintWriter(printed);
            String url = line.stack.worker().url();
            Thread command = new Thread(() -> Millrace.execute(
                    out, out, "verify", "--every", "1s", "--metrics", "0", "--connect", url, "vdrift-sink"));
            command.start();
            Wait wait = Wait.upTo(Duration.ofMinutes(3));
            try {
                wait.until("a first result", () -> printed.toString().contains("no differences"));
                String metrics =
                        printed.toString().lines().findFirst().orElseThrow().replace("Metrics are at ", "");
                line.unlogged("INSERT INTO t VALUES (2)");
                wait.until(
                        "the drift shows",
                        () -> attempt("scrape", () -> DriftMetricsTest.scrape(metrics))
                                .contains("millrace_verify_differences{kind=\"missing\",table=\"vdrift.vdrift.t\"} 1"));
            } finally {
                wait.until("the command ends", () -> {
                    command.interrupt();
                    return !command.isAlive();
                });
            }
        }
    }

    @Test
    void saysWhatItCannotCompare() {
        try (Line line = new Line("vblind", """
                CREATE TABLE t (id INT PRIMARY KEY, a INT);
                INSERT INTO t VALUES (1, 1);
                """)) {
            line.sink(
                            "transforms=flat,stamp",
                            "transforms.flat.type=dev.millrace.transforms.Flatten",
                            "transforms.stamp.type=org.apache.kafka.connect.transforms.InsertField$Value",
                            "transforms.stamp.timestamp.field=seen")
                    .start(1);
            assertThat(line.run("verify").expect(0).out()).contains("[seen] were not compared");
            assertThat(line.run("verify", "--table", "absent").expect(2).err()).contains("has no table absent");

            line.http("DELETE", "/$N-t", "");
            line.http("PUT", "/$N-t", "{'mappings': {'_source': {'excludes': ['a']}}}");
            assertThat(line.run("verify").expect(2).out()).contains("does not keep whole documents");

            line.sink.stop();
            line.stack.worker().request("PATCH", "/connectors/vblind-sink/config", "{\"key.ignore\": \"true\"}");
            assertThat(line.run("verify").expect(2).out()).contains("depend on more than the row");
        }
    }
}
