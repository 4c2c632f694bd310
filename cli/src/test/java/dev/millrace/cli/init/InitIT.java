package dev.millrace.cli.init;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.millrace.cli.Cli;
import dev.millrace.cli.Running;
import dev.millrace.cli.SharedStack;
import dev.millrace.cli.Shop;
import dev.millrace.cli.Unzipped;
import dev.millrace.testbed.Certificates;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.Search;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitIT {
    private final Database database = SharedStack.get().database();
    private final Search search = SharedStack.get().search();

    @TempDir
    Path home;

    @Test
    void goesFromABareDatabaseToASearchWithInitAndRunAlone() throws IOException {
        database.run("""
                CREATE DATABASE Lending; USE Lending;
                CREATE TABLE author (id INT PRIMARY KEY, name VARCHAR(40), password_hash CHAR(60), password_set DATE);
                CREATE TABLE book (id INT PRIMARY KEY, title TEXT, author_id INT, sequel_id INT,
                    FOREIGN KEY (author_id) REFERENCES author (id), FOREIGN KEY (sequel_id) REFERENCES book (id));
                CREATE TABLE tag (id INT PRIMARY KEY, `order` VARCHAR(9));
                CREATE TABLE book_tag (book_id INT, tag_id INT,
                    FOREIGN KEY (book_id) REFERENCES book (id), FOREIGN KEY (tag_id) REFERENCES tag (id));
                CREATE TABLE `re, view` (id INT PRIMARY KEY, book_id INT, by_id INT, `it's` TEXT,
                    FOREIGN KEY (book_id) REFERENCES book (id), FOREIGN KEY (by_id) REFERENCES author (id));
                CREATE TABLE session (token CHAR(9) PRIMARY KEY);
                CREATE VIEW titles AS SELECT title FROM book;
                INSERT INTO author VALUES (1, 'Ann', 'hunter2', NULL);
                INSERT INTO book VALUES (1, 'Weirs and races', 1, NULL);
                INSERT INTO tag VALUES (1, 'water'); INSERT INTO book_tag VALUES (1, 1);
                INSERT INTO `re, view` VALUES (1, 1, 1, 'fine'); INSERT INTO session VALUES ('hunter2')""");
        String millrace = Unzipped.into(home.resolve("with space"))
                .resolve("bin/millrace")
                .toString();
        String options = "-XX:TieredStopAtLevel=1 -Xmx384m -Duser.home=" + home;

        List<String> init = List.of(
                millrace,
                "init",
                "--mysql",
                address(Database.USER) + "/lending",
                "--search",
                search.url(),
                "--document=book",
                "--table=*");
        try (Running command =
                new Running(init, home, Map.of("MILLRACE_MYSQL_PASSWORD", Database.PASSWORD, "JAVA_OPTS", options))) {
            assertThat(command.awaitExit()).as(command.output()).isZero();
            assertThat(command.output())
                    .contains(
                            "titles: It is a view",
                            "ALTER TABLE `Lending`.`book_tag` ADD id",
                            "session: Its key looks like a secret")
                    .contains("author.password_hash", "16 KB", "Next: millrace run")
                    .doesNotContain("password_set");
        }
        assertThat(home.resolve("connectors/lending-source.json"))
                .content()
                .contains("${file:")
                .doesNotContain("converter");

        try (Running run = new Running(List.of(millrace, "run", "--port=0"), home, Map.of("JAVA_OPTS", options))
                .awaitOutput("Ctrl-C stops.")) {
            String ann = "{'id': 1, 'name': 'Ann', 'password_set': null}";
            expect("lending.author", ann);
            expect("lending.book", """
                    {'id': 1, 'title': 'Weirs and races', 'author_id': 1, 'sequel_id': null, 'author': %s, 'sequel': null,
                     'book_by_sequel': null, 'tag': [{'id': 1, 'order': 'water'}],
                     're, view': [{'id': 1, 'by_id': 1, 'it\\u0027s': 'fine', 'by': %1$s}]}""".formatted(ann));
            Shop.PATIENTLY.until(
                    "the name is an alias, so no rebuild will delete an index that is being searched",
                    () -> search.request("GET", "/lending.book").has("lending.book-gen-1"));
            database.run("UPDATE Lending.tag SET `order` = 'mills'");
            Shop.PATIENTLY.until(
                    "a search finds it",
                    () -> search.count("lending.book", "{\"match\": {\"tag.order\": \"mills\"}}") == 1);

            Cli.run("remove", "--connect", run.url(), "--topics", "--indices", "--yes")
                    .expect(0);
            assertThat(search.request("GET", "/lending*")).isEmpty();
            assertThat(run.stop()).as(run.output()).isZero();
        }
    }

    @Test
    void printsTheSqlForWhatIsMissing() {
        database.run("""
                CREATE DATABASE unready; CREATE TABLE unready.t (id INT PRIMARY KEY, api_token TEXT);
                CREATE USER unready IDENTIFIED BY 'p@ss\\\\:/é'""");
        String login = address("unready:p@ss\\:/é");

        assertThat(init(address("unraedy:x") + "/unready").expect(2).err()).contains("CREATE USER `unraedy`@`%`");
        assertThat(init(login + "/unready").expect(2).err()).contains("GRANT SELECT ON `unready`.* TO `unready`@`%`;");
        database.run("GRANT SELECT ON unready.* TO unready");
        assertThat(init(login, "--table=tt").expect(2).err()).contains("Did you mean t?");
        assertThat(home).isEmptyDirectory();

        assertThat(init(login, "--keep-column=T.api_token").expect(1).out())
                .contains("GRANT REPLICATION SLAVE ON *.* TO `unready`@`%`;", "Then: millrace check")
                .doesNotContain("api_token", "p@ss");
        assertThat(init(login).expect(2).err()).contains("--force");
        database.run("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO unready");
        Cli.run("check", home).expect(0);
    }

    @Test
    void namesTheRealIndicesAndSparesAnotherProgramsDocuments() throws IOException {
        database.run("""
                CREATE DATABASE stud; CREATE TABLE stud.`Price List` (id INT PRIMARY KEY);
                CREATE TABLE stud.Horse (id INT PRIMARY KEY, dam INT, FOREIGN KEY (dam) REFERENCES Horse (id))""");
        search.request("PUT", "/stud.horse/_doc/1?refresh", "{}");
        String login = address(Database.USER + ":" + Database.PASSWORD) + "/stud";

        assertThat(init(login).expect(2).err()).contains("stud.horse has another program's documents", "--take-over");
        assertThat(Cli.run("init", "--mysql", login, "--search", search.url() + "/horses", "--out", home)
                        .expect(2)
                        .err())
                .contains("without an index");
        assertThat(init(login, "--mysql-ca=none.pem").expect(2).err()).contains("Cannot read none.pem");
        assertThat(init(database.host() + ":" + database.port()).expect(2).err())
                .contains("Give the user too");
        assertThat(init(address(Database.USER)).expect(2).err())
                .contains("without a password", "MILLRACE_MYSQL_PASSWORD");
        assertThat(home).isEmptyDirectory();

        assertThat(init(login, "--take-over", "--document=horse", "--table=*")
                        .expect(0)
                        .out())
                .containsPattern("Price List .* stud.price_list\n")
                .containsPattern("Horse .* stud.horse\n");
        assertThat(Files.readString(home.resolve("stud-Horse.sql"))).contains("AS `dam_Horse`", "AS `Horse_by_dam`");
    }

    @Test
    void reachesAClusterThatAsksForTlsAndALogin() {
        database.run("CREATE DATABASE guarded; CREATE TABLE guarded.t (id INT PRIMARY KEY)");
        String mysql = "--mysql=" + address(Database.USER + ":" + Database.PASSWORD) + "/guarded";
        String authority = "--search-ca=" + Certificates.pem();
        try (Search secured = Search.startSecured(Search.Kind.ES8)) {
            String login = secured.url().replace("//", "//" + Search.USER + ":" + Search.PASSWORD + "@");

            assertThat(Cli.run("init", mysql, "--search", login, "--out", home)
                            .expect(2)
                            .err())
                    .contains("not trusted", "--search-ca")
                    .doesNotContain(Search.PASSWORD);
            assertThat(Cli.run("init", mysql, "--search", secured.url(), authority, "--out", home)
                            .expect(2)
                            .err())
                    .contains("refused the credentials", "MILLRACE_SEARCH_PASSWORD");
            Cli.run("init", mysql, "--search", login, authority, "--out", home).expect(0);
            assertThat(home.resolve("guarded-sink.json")).content().doesNotContain(Search.PASSWORD);
        }
    }

    private Cli init(String mysql, String... options) {
        return Cli.run(Stream.concat(
                        Stream.of("init", "--mysql", mysql, "--search", search.url(), "--out", home),
                        Stream.of(options))
                .toArray());
    }

    private String address(String login) {
        return login + "@" + database.host() + ":" + database.port();
    }

    private void expect(String index, String document) {
        Shop.PATIENTLY.until(index + " is loaded", () -> search.count(index, Search.MATCH_ALL) == 1);
        ObjectNode found = (ObjectNode) search.request("GET", "/" + index + "/_source/1");
        assertThat(found.<JsonNode>without("_origin")).isEqualTo(Json.parse(document.replace('\'', '"')));
    }
}
