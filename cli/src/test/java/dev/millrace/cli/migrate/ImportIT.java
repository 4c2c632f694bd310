package dev.millrace.cli.migrate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.Cli;
import dev.millrace.cli.Running;
import dev.millrace.cli.SharedStack;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Search;
import dev.millrace.testbed.Wait;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Imports the samples and two resumed pipelines, and runs them all in one process. */
class ImportIT {
    private final Database database = SharedStack.get().database();
    private final Search search = SharedStack.get().search();

    @TempDir
    Path home;

    @Test
    void importedPipelinesGiveTheOldToolsDocuments() throws IOException {
        fillRiverTables();
        fillLogstashTables();
        importFile(Imported.sample("river", home, this::withAddresses).resolve("river.toml"));
        importFile(Imported.sample("logstash", home, this::withAddresses).resolve("pipelines.yml"));
        importFile(stoppedRiver(), "--resume", "--name=resumed");
        importFile(stoppedLogstash(), "--resume");
        importFile(journalLogstash(), "--name=journal");
        Cli.run("check", home.resolve("out")).expect(0);

        try (Running run = Running.start(home.resolve("state"), home.resolve("out"))) {
            expectRiverDocuments(run);
            expectLogstashDocuments(run);
            expect(run, "resumed_river", """
                    {"1": {"id": 1, "name": "as the river left it"}, "3": {"id": 3, "name": "later"}}""");
            await(run, "resumed_stash", documents -> documents.containsKey("301") && documents.containsKey("251"));
            assertThat(documents("resumed_stash"))
                    .containsEntry("1", Json.parse("{\"by\": \"Logstash\"}"))
                    .doesNotContainKey("2");

            database.run("""
                    DELETE FROM old_river.Plain WHERE amount = 1.50;
                    UPDATE old_river.article SET slug = 'new';
                    UPDATE old_stash.book SET gone = 1, updated = '2024-06-01 00:00:00' WHERE ID = 1;
                    UPDATE old_stash.store SET Name = 'Renamed' WHERE code = 'AB'""");
            expect(run, "plain", "{}");
            await(run, "articles", documents -> List.copyOf(documents.keySet()).equals(List.of("a:b:new")));
            await(run, "books", documents -> List.copyOf(documents.keySet()).equals(List.of("2")));
            await(run, "stores-2024.04", documents -> documents.toString().contains("Renamed"));
            expectJournalDeletes(run);
            assertThat(run.stop()).as(run.output()).isZero();
        }
    }

    @Test
    void importedSelectsGiveTheOldToolsDocumentsAndFollowDeletes() throws IOException {
        database.run("""
            CREATE DATABASE old_canal; USE old_canal;
            CREATE TABLE club (id INT PRIMARY KEY, title TEXT);
            CREATE TABLE member (id INT PRIMARY KEY, name TEXT, club_id INT, profile TEXT, joined DATETIME, KEY (club_id));
            CREATE TABLE skill (id INT PRIMARY KEY, member_id INT, skill VARCHAR(9), KEY (member_id));
            CREATE TABLE note (ID INT PRIMARY KEY, Text TEXT, hidden BOOLEAN, updated DATETIME);
            INSERT INTO club VALUES (1, 'Oars'), (2, 'Sails');
            INSERT INTO member VALUES (7, 'Ann', 1, '{"age": 30}', '2024-05-06 07:08:09'), (8, 'Bob', NULL, NULL, NULL);
            INSERT INTO skill VALUES (1, 7, 'row'), (2, 7, 'cox');
            INSERT INTO note VALUES (1, 'one', 0, NOW()), (2, 'two', 0, NOW()), (3, 'three', 0, NOW())""");
        importFile(Imported.sample("canal", home, this::withAddresses).resolve("application.yml"));
        importFile(Files.writeString(home.resolve("notes.conf"), withAddresses("""
            input { jdbc {
              jdbc_connection_string => "jdbc:mysql://127.0.0.1:3306/old_canal" jdbc_user => sync jdbc_password => sync
              statement => "SELECT *, UNIX_TIMESTAMP(updated) AS secs FROM note
                            WHERE (UNIX_TIMESTAMP(updated) > :sql_last_value AND updated < NOW()) ORDER BY updated"
              use_column_value => true tracking_column => secs schedule => "* * * * *"
            } }
            filter {
              if [hidden] { drop { } }
              mutate {
                copy => { id => "[@metadata][_id]" }
                remove_field => [id, hidden, updated, secs, "@version", "@timestamp"]
              }
            }
            output { elasticsearch { hosts => "127.0.0.1:9200" index => followed document_id => "n%{[@metadata][_id]}" } }
            """)), "--binlog", "--name=followed");
        Cli.run("check", home.resolve("out")).expect(0);

        try (Running run = Running.start(home.resolve("state"), home.resolve("out"))) {
            expect(run, "members", """
                {"7": {"name": "Ann", "club": "Oars", "skills": ["cox", "row"], "profile": {"age": 30},
                       "joined": "2024-05-06T07:08:09+08:00"},
                 "8": {"name": "Bob", "club": null, "skills": null, "profile": null, "joined": null}}""");
            expect(run, "clubs", """
                {"club_1": {"title": "Oars"}, "club_2": {"title": "Sails"}}""");
            expect(run, "followed", """
                {"n1": {"text": "one"}, "n2": {"text": "two"}, "n3": {"text": "three"}}""");

            database.run("""
                USE old_canal;
                UPDATE club SET title = 'Blades' WHERE id = 1;
                DELETE FROM club WHERE id = 2;
                DELETE FROM skill WHERE id = 2;
                DELETE FROM member WHERE id = 8;
                DELETE FROM note WHERE ID = 1;
                UPDATE note SET hidden = 1 WHERE ID = 2""");
            expect(run, "members", """
                {"7": {"name": "Ann", "club": "Blades", "skills": ["row"], "profile": {"age": 30},
                       "joined": "2024-05-06T07:08:09+08:00"}}""");
            expect(run, "clubs", """
                {"club_1": {"title": "Blades"}}""");
            expect(run, "followed", """
                {"n3": {"text": "three"}}""");
            Cli.run("verify", "--sink=canal-sink", home.resolve("out")).expect(0);
            assertThat(run.stop()).as(run.output()).isZero();
        }
    }

    private void fillRiverTables() {
        database.run("""
                CREATE DATABASE old_river; USE old_river;
                CREATE TABLE Plain (at DATETIME, amount DECIMAL(6,2), PRIMARY KEY (at, amount));
                INSERT INTO Plain VALUES ('2020-01-02 03:04:05', 1.50);
                CREATE TABLE article (id INT PRIMARY KEY, slug VARCHAR(9), site VARCHAR(9), title TEXT, keywords TEXT,
                  created INT, seen DATETIME(3), flags SET('x', 'y'), live BIT(1), raw BLOB, secret TEXT);
                INSERT INTO article VALUES
                  (1, 'c', 'a:b', 'Bolt', 'a, b,,c', 1700000000, '2024-05-06 07:08:09.120', 'y,x', 1, 'héllo', 'no');
                CREATE TABLE note (id INT PRIMARY KEY, article_id INT);
                INSERT INTO note VALUES (7, 1);
                CREATE TABLE log_01 (id INT PRIMARY KEY, line TEXT);
                CREATE TABLE old_log_0002_copy LIKE log_01;
                CREATE TABLE log_99 LIKE log_01;
                INSERT INTO log_01 VALUES (1, 'one');
                INSERT INTO old_log_0002_copy VALUES (2, 'two');
                INSERT INTO log_99 VALUES (3, 'three')""");
        search.request("PUT", "/_ingest/pipeline/stamp", """
                {"processors": []}""");
    }

    private void expectRiverDocuments(Running run) {
        expect(run, "plain", """
                {"2020-01-02 03:04:05:1.5": {"at": "2020-01-02T03:04:05+08:00", "amount": 1.50}}""");
        expect(run, "articles", """
                {"a:b:c": {"headline": "Bolt", "tags": ["a", " b", "", "c"], "created": "2023-11-15T06:13:20+08:00",
                           "seen": "2024-05-06T07:08:09+08:00", "flags": "x,y", "live": 1, "raw": "héllo"}}""");
        expect(run, "notes", """
                {"7": {"id": 7, "article_id": 1}}""");
        assertThat(search.request("GET", "/notes/_search")
                        .at("/hits/hits/0/_routing")
                        .asText())
                .isEqualTo("1");
        expect(run, "logs", """
                {"1": {"id": 1, "text": "one"}, "2": {"id": 2, "text": "two"}}""");
        expect(run, "last_log", """
                {"3": {"id": 3, "line": "three"}}""");
    }

    private void fillLogstashTables() {
        database.run("""
                CREATE DATABASE old_stash; USE old_stash;
                CREATE TABLE book (ID INT PRIMARY KEY, BookTitle TEXT, genres TEXT, pages TEXT, lat TEXT, isbn TEXT,
                  shelf TEXT, gone BOOLEAN, printed DATE, updated DATETIME);
                INSERT INTO book VALUES
                  (1, ' war ', 'epic ; old;', '1,225', '31.5', NULL, 'a''b', 0, '2001-02-03', '2024-05-06 07:08:09'),
                  (2, 'tea', NULL, NULL, NULL, NULL, 'a''b', 0, NULL, '2024-05-06 07:08:10'),
                  (3, 'gone', NULL, NULL, NULL, NULL, 'a''b', 1, NULL, '2024-05-06 07:08:11'),
                  (4, 'elsewhere', NULL, NULL, NULL, NULL, 'c', 0, NULL, '2024-05-06 07:08:12');
                CREATE TABLE store (code VARCHAR(9) PRIMARY KEY, Name TEXT, opened TEXT, hidden BOOLEAN);
                INSERT INTO store VALUES ('AA', 'Shut', '1/5/2024 01:30', 1), ('AB', 'North', '1/5/2024 01:30', 0)""");
    }

    private void expectLogstashDocuments(Running run) {
        expect(run, "books", """
                {"1": {"title": "WAR", "genres": ["epic", "old"], "pages": 1225, "place": {"lat": 31.5}, "isbn": null,
                       "gone": false, "printed": "2001-02-02T16:00:00.000Z", "updated": "2024-05-05T23:08:09.000Z",
                       "label": "WAR (1225)", "tags": ["long"],
                       "type": "book", "@version": "1", "@timestamp": "2024-05-05T23:08:09.000Z"},
                 "2": {"title": "TEA", "genres": null, "pages": 0, "place": {"lat": null}, "isbn": "none",
                       "gone": false, "printed": null, "updated": "2024-05-05T23:08:10.000Z", "label": "TEA (0)",
                       "type": "book", "@version": "1", "@timestamp": "2024-05-05T23:08:10.000Z"}}""");
        expect(run, "stores-2024.04", """
                {"s_ab": {"code": "ab", "Name": "North", "tags": ["store"], "@timestamp": "2024-04-30T23:30:00.000Z"}}""");
    }

    /** The river wrote rows 1 and 2, and stopped before row 2 went and row 3 came. */
    private Path stoppedRiver() throws IOException {
        database.run("""
                CREATE DATABASE stopped; USE stopped;
                CREATE TABLE resumed_river (id INT PRIMARY KEY, name TEXT);
                INSERT INTO resumed_river VALUES (1, 'not read again'), (2, 'to go')""");
        search.request("PUT", "/resumed_river/_doc/1", "{\"id\": 1, \"name\": \"as the river left it\"}");
        search.request("PUT", "/resumed_river/_doc/2", "{\"id\": 2, \"name\": \"to go\"}");
        boolean newSyntax = !database.kind().isMariaDb()
                && database.value("SELECT VERSION()").matches("(8\\.[2-9]|9).*");
        List<String> end = database.query(newSyntax ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS")
                .get(0);
        database.run(
                "DELETE FROM stopped.resumed_river WHERE id = 2; INSERT INTO stopped.resumed_river VALUES (3, 'later')");
        Files.writeString(
                Files.createDirectories(home.resolve("var")).resolve("master.info"),
                "bin_name = \"%s\"\nbin_pos = %s\n".formatted(end.get(0), end.get(1)));
        return Files.writeString(home.resolve("stopped.toml"), withAddresses("""
                my_addr = "127.0.0.1:3306"
                my_user = "sync"
                my_pass = "sync"
                es_addr = "127.0.0.1:9200"
                data_dir = "var"
                source = [{schema = "stopped", tables = ["resumed_river"]}]
                """));
    }

    /** Logstash stopped at row 250 of 301. */
    private Path stoppedLogstash() throws IOException {
        database.run(
                "CREATE TABLE stopped.resumed_stash (id INT PRIMARY KEY); INSERT INTO stopped.resumed_stash VALUES "
                        + IntStream.rangeClosed(1, 301)
                                .mapToObj(id -> "(" + id + ")")
                                .collect(Collectors.joining(",")));
        search.request("PUT", "/resumed_stash/_doc/1", "{\"by\": \"Logstash\"}");
        Files.writeString(home.resolve("last_run"), "--- 250\n");
        return Files.writeString(home.resolve("stopped.conf"), withAddresses("""
                input { jdbc {
                  jdbc_connection_string => "jdbc:mysql://127.0.0.1:3306/stopped" jdbc_user => sync jdbc_password => sync
                  statement => "SELECT * FROM resumed_stash WHERE id > ?"
                  use_prepared_statements => true prepared_statement_bind_values => [":sql_last_value"]
                  use_column_value => true tracking_column => id last_run_metadata_path => "last_run"
                } }
                output { elasticsearch { hosts => "127.0.0.1:9200" index => resumed_stash document_id => "%{id}" } }
                """));
    }

    /** One input loads a table, and another follows its journal, which has several rows for an id. */
    private Path journalLogstash() throws IOException {
        database.run("""
                CREATE DATABASE journaled; USE journaled;
                CREATE TABLE film (id INT PRIMARY KEY, title TEXT);
                CREATE TABLE journal (n INT AUTO_INCREMENT PRIMARY KEY, id INT, action TEXT, INDEX (id));
                INSERT INTO film VALUES (1, 'loaded'), (2, 'loaded'), (3, 'loaded'), (5, 'back');
                INSERT INTO journal (id, action) VALUES
                  (4, 'create'), (5, 'create'), (4, 'delete'), (5, 'delete'), (5, 'create')""");
        search.request("PUT", "/films/_doc/4", "{\"by\": \"Logstash\"}");
        return Files.writeString(home.resolve("journal.conf"), withAddresses("""
                input {
                  jdbc {
                    jdbc_connection_string => "jdbc:mysql://127.0.0.1:3306/journaled" jdbc_user => sync
                    jdbc_password => sync statement => "SELECT * FROM film" type => load
                  }
                  jdbc {
                    jdbc_connection_string => "jdbc:mysql://127.0.0.1:3306/journaled" jdbc_user => sync
                    jdbc_password => sync use_column_value => true tracking_column => n interval => "1s" type => journal
                    statement => "SELECT j.n, j.action, j.id, f.title FROM journal j LEFT JOIN film f ON f.id = j.id
                                  WHERE j.n > :sql_last_value ORDER BY j.n"
                  }
                }
                filter { mutate { remove_field => ["@version", "@timestamp", "n"] } }
                output {
                  if [type] == "load" {
                    elasticsearch { hosts => "127.0.0.1:9200" index => films document_id => "%{id}" }
                  } else if [action] == "delete" {
                    elasticsearch { hosts => "127.0.0.1:9200" index => films document_id => "%{id}" action => delete }
                  } else if [action] in ["create", "update"] {
                    elasticsearch { hosts => "127.0.0.1:9200" index => films document_id => "%{id}" }
                  }
                }
                """));
    }

    private void expectJournalDeletes(Running run) {
        String untouched = """
                "3": {"id": 3, "title": "loaded", "type": "load"},
                "5": {"id": 5, "title": "back", "type": "journal", "action": "create"}""";
        expect(run, "films", """
                {"1": {"id": 1, "title": "loaded", "type": "load"},
                 "2": {"id": 2, "title": "loaded", "type": "load"}, %s}""".formatted(untouched));
        database.run("""
                USE journaled;
                DELETE FROM film WHERE id = 1;
                UPDATE film SET title = 'new' WHERE id = 2;
                INSERT INTO journal (id, action) VALUES (3, 'view'), (1, 'update'), (1, 'delete'), (2, 'update')""");
        expect(run, "films", """
                {"2": {"id": 2, "title": "new", "type": "journal", "action": "update"}, %s}""".formatted(untouched));
    }

    private String withAddresses(String text) {
        return text.replace(
                        "127.0.0.1:3306",
                        URI.create(database.jdbcUrl().substring("jdbc:".length()))
                                .getAuthority())
                .replace("127.0.0.1:9200", URI.create(search.url()).getAuthority());
    }

    private void importFile(Path file, String... options) {
        Cli.run(Stream.concat(
                                Stream.of("import", file, "--timezone=Asia/Shanghai", "--out", home.resolve("out")),
                                Stream.of(options))
                        .toArray())
                .expect(0);
    }

    private void expect(Running run, String index, String json) {
        Map<String, JsonNode> expected = new TreeMap<>();
        Json.parse(json).forEachEntry(expected::put);
        await(run, index, expected::equals);
    }

    private void await(Running run, String index, Predicate<Map<String, JsonNode>> goal) {
        Wait.upTo(Duration.ofMinutes(1)).untilNoProblem(() -> {
            Map<String, JsonNode> found = documents(index);
            assertThat(run.output()).doesNotContain("millrace: ");
            return goal.test(found) ? Optional.empty() : Optional.of(index + " holds " + found);
        });
    }

    private Map<String, JsonNode> documents(String index) {
        Map<String, JsonNode> documents = new TreeMap<>();
        search.request("POST", "/" + index + "/_refresh?ignore_unavailable=true");
        for (JsonNode hit : search.request("GET", "/" + index + "/_search?size=1000&ignore_unavailable=true")
                .at("/hits/hits")) {
            documents.put(hit.required("_id").asText(), ((ObjectNode) hit.required("_source")).without("_origin"));
        }
        return documents;
    }
}
