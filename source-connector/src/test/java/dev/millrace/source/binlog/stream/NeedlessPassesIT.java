package dev.millrace.source.binlog.stream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.binlog.stream.Follower.Told;
import dev.millrace.source.mysql.connection.TestServers;
import dev.millrace.testbed.Database;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Which migrations and which statement-format writes cost a pass. One that costs none must have changed no value. */
@ParameterizedClass
@MethodSource("servers")
record NeedlessPassesIT(Database database) {
    private static final String TABLE = """
            CREATE TABLE %1$s (id INT PRIMARY KEY, name VARCHAR(20), n SMALLINT, state ENUM('new', 'paid'),
              tags SET('a', 'b'), price DECIMAL(6, 2), body TEXT, at TIMESTAMP NULL, z INT NOT NULL DEFAULT 0, KEY (z))
              CHARACTER SET utf8mb4;
            INSERT INTO %1$s VALUES (1, 'long enough', -300, 'paid', 'a,b', -1234.56, '日本', NULL, 0);
            """;
    private static final String ROW = "INSERT IGNORE INTO %s (id, name, n, state, tags, price, body)"
            + " VALUES (%d, 'größer als 5', -300, 'new', 'b', 99.5, 'é');";
    private static final String LAX = "SET sql_mode = ''; ";

    /** Semicolons separate the statements of one migration. */
    private static final List<String> HARMLESS = List.of(
            "ADD a INT; ADD b JSON FIRST; ADD c TEXT AFTER id, ADD d DATE AFTER id",
            "MODIFY name VARCHAR(40); CHANGE name name VARCHAR(300) COMMENT 'x' AFTER id",
            "MODIFY n MEDIUMINT; MODIFY n INT DEFAULT 5; MODIFY n BIGINT; MODIFY id BIGINT",
            "MODIFY state ENUM('new', 'paid', 'sent'); MODIFY state ENUM('new', 'paid', 'sent', 'it''s')",
            "MODIFY tags SET('a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'i')",
            "MODIFY price DECIMAL(12, 2); MODIFY price NUMERIC(30, 2), MODIFY body LONGTEXT",
            "ADD a VARCHAR(5); ADD INDEX (a); MODIFY a VARCHAR(99); COMMENT 'x'",
            "MODIFY name VARCHAR(20) NOT NULL; MODIFY z INT NULL; MODIFY at TIMESTAMP NULL COMMENT 'x'",
            "DEFAULT CHARACTER SET latin1; ADD a VARCHAR(5)");

    /** These run in a lax session. Most end with the schema that they began with. */
    private static final List<String> HARMFUL = List.of(
            "MODIFY name VARCHAR(5); MODIFY name VARCHAR(40)",
            "MODIFY n TINYINT; MODIFY n SMALLINT",
            "MODIFY n SMALLINT UNSIGNED; MODIFY n SMALLINT",
            "MODIFY state ENUM('new', 'sent'); MODIFY state ENUM('new', 'paid', 'sent')",
            "MODIFY state ENUM('new', 'PAID', 'sent')",
            "MODIFY tags SET('b', 'a')",
            "MODIFY price DECIMAL(6, 1); MODIFY price DECIMAL(6, 2)",
            "MODIFY price DECIMAL(8, 3)",
            "MODIFY body TEXT CHARACTER SET latin1; MODIFY body TEXT",
            "CHARACTER SET latin1; MODIFY body TEXT; CHARACTER SET utf8mb4; MODIFY body TEXT",
            "MODIFY name VARCHAR(20) AFTER n; MODIFY name VARCHAR(20) AFTER id",
            "ADD a INT; MODIFY a INT NOT NULL; MODIFY a INT",
            "ADD a INT; ADD b INT; MODIFY a INT AFTER b",
            "DROP at; ADD at TIMESTAMP NULL AFTER body",
            "MODIFY z INT NOT NULL AUTO_INCREMENT; MODIFY z INT NOT NULL DEFAULT 0");

    static Stream<Database> servers() {
        return TestServers.kinds()
                .map(kind -> Database.start(kind, "--innodb-flush-log-at-trx-commit=0", "--sync-binlog=0"));
    }

    @BeforeEach
    void createDatabase() {
        database.run("DROP DATABASE IF EXISTS d; CREATE DATABASE d; CREATE TABLE d.fence (id SERIAL)");
    }

    @Test
    void onlyMigrationsThatChangeValuesCostAPassWhileTheTaskRunsOrIsStopped() throws Exception {
        for (boolean stops : new boolean[] {false, true}) {
            createDatabase();
            List<String> scripts = new ArrayList<>();
            HARMLESS.forEach(steps -> scripts.add(migration(scripts.size(), steps)));
            scripts.add(ROW.formatted("t" + scripts.size(), 2)
                    + "CREATE TABLE IF NOT EXISTS t%1$d (id INT); ALTER TABLE t%1$d ADD a INT;"
                            .formatted(scripts.size()));
            if (database.kind().isMariaDb()) {
                String again = "ADD IF NOT EXISTS n INT; ADD IF NOT EXISTS a INT; ADD COLUMN IF NOT EXISTS a INT";
                scripts.add(migration(scripts.size(), again));
            }
            Set<String> harmful = new TreeSet<>();
            for (String steps : HARMFUL) {
                harmful.add("t" + scripts.size());
                scripts.add(LAX + migration(scripts.size(), steps));
            }
            assertThat(passesAfter(scripts, stops)).isEqualTo(harmful);
        }
    }

    @Test
    void randomMigrationsWithoutAPassHaveChangedNoValue() throws Exception {
        List<String> steps = Stream.concat(HARMLESS.stream(), HARMFUL.stream())
                .flatMap(migration -> Stream.of(migration.split("; ")))
                .filter(step -> !step.matches(".*(\\b[abcd] [A-Z]|\\(a\\)|DROP|ADD at|AUTO_INCREMENT).*"))
                .toList();
        Random random = new Random(Long.getLong("millrace.seed", 21));
        List<String> scripts = IntStream.range(0, 25)
                .mapToObj(table -> LAX
                        + migration(
                                table,
                                random.ints(2, 0, steps.size())
                                        .mapToObj(steps::get)
                                        .collect(joining("; ADD x INT; "))))
                .toList();
        assertThat(passesAfter(scripts, true)).isNotEmpty().hasSizeLessThan(scripts.size());
    }

    @Test
    void aStatementOnAnotherTableCostsNothingIfTheCatalogShowsNoWayToOurs() throws Exception {
        database.run("""
                USE d; CREATE TABLE parent (id INT PRIMARY KEY); CREATE TABLE lookup (id INT PRIMARY KEY);
                CREATE TABLE t0 (id INT PRIMARY KEY, p INT, l INT, FOREIGN KEY (p) REFERENCES parent (id) ON DELETE CASCADE,
                  FOREIGN KEY (l) REFERENCES lookup (id));
                CREATE TABLE beat (id INT PRIMARY KEY, at DATETIME); CREATE TABLE audited LIKE beat;
                CREATE TABLE listed LIKE beat; CREATE TABLE leading_to_ours LIKE beat; CREATE VIEW v AS SELECT * FROM t0;
                CREATE TRIGGER a AFTER DELETE ON audited FOR EACH ROW REPLACE INTO beat VALUES (OLD.id, NOW());
                CREATE TRIGGER b AFTER DELETE ON leading_to_ours FOR EACH ROW DELETE FROM t0;
                """);
        String beat = "INSERT INTO beat (id, at) VALUES (1, NOW()) ON DUPLICATE KEY UPDATE at = NOW()";
        Follower follower = follow();
        try (follower) {
            assertThat(reasons(follower, beat)).containsExactly("STATEMENT_ELSEWHERE");
            assertThat(reasons(follower, "DELETE FROM listed")).isEmpty();
            database.run("GRANT TRIGGER ON d.* TO " + Database.USER);
            assertThat(reasons(follower, beat + "; DELETE FROM audited; DELETE FROM lookup"))
                    .isEmpty();
            assertThat(reasons(follower, "DELETE FROM leading_to_ours")).containsExactly("STATEMENT");
            assertThat(reasons(follower, "DELETE FROM parent")).containsExactly("STATEMENT");
            assertThat(reasons(follower, "DELETE FROM v")).containsExactly("STATEMENT_ELSEWHERE");
        }
        database.run("SET binlog_format = STATEMENT; DELETE FROM d.leading_to_ours; DROP TRIGGER d.b");
        try (Follower resumed = follower.resume()) {
            assertThat(reasons(resumed, "DO 0")).containsExactly("STATEMENT_ELSEWHERE");
        } finally {
            database.run("REVOKE TRIGGER ON d.* FROM " + Database.USER);
        }
    }

    /** Returns the tables that get a pass, and checks that the binlog has given each row of the others as it is now. */
    private Set<String> passesAfter(List<String> scripts, boolean stops) throws Exception {
        List<String> tables =
                IntStream.range(0, scripts.size()).mapToObj(i -> "t" + i).toList();
        String[] createAndFill = TABLE.split("(?<=;)\n");
        database.run("USE d;" + tables.stream().map(createAndFill[0]::formatted).collect(joining()));
        Follower follower = follow();
        Map<String, JsonNode> sent = new TreeMap<>(
                told(follower, tables.stream().map(createAndFill[1]::formatted).collect(joining()))
                        .rows());
        if (stops) {
            follower.close();
        }
        scripts.forEach(script -> database.run("USE d;" + script));
        try (Follower reading = stops ? follower.resume() : follower) {
            Told told = told(reading, "");
            sent.putAll(told.rows());
            Set<String> passes = new TreeSet<>(told.redefined());
            passes.addAll(told.passes());
            String deletes = tables.stream().map("DELETE FROM %s;"::formatted).collect(joining());
            Map<String, JsonNode> now = told(reading, deletes).rows();
            Stream.of(sent, now).forEach(rows -> rows.keySet().removeIf(row -> passes.contains(row.split(":", -1)[0])));
            assertThat(sent).isNotEmpty().isEqualTo(now);
            return passes;
        }
    }

    /** A row is written before each statement. */
    private static String migration(int table, String steps) {
        StringBuilder script = new StringBuilder();
        int id = 2;
        for (String step : steps.split("; ", -1)) {
            script.append(ROW.formatted("t" + table, id++)).append("ALTER TABLE t%d %s;".formatted(table, step));
        }
        return script.toString();
    }

    private Set<String> reasons(Follower follower, String statements) throws InterruptedException {
        database.run("USE d; SET binlog_format = STATEMENT; " + statements);
        return told(follower, "").reasonsForAll();
    }

    private Told told(Follower follower, String script) throws InterruptedException {
        database.run("USE d;" + script + Follower.FENCE);
        return follower.untilFence();
    }

    private Follower follow() throws InterruptedException {
        return new Follower(TestServers.endpoint(database), "t\\d+");
    }
}
