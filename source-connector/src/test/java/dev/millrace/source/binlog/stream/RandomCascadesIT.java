package dev.millrace.source.binlog.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.source.binlog.stream.Follower.Told;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.TestServers;
import dev.millrace.testbed.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs random statements on a web of foreign keys, and checks that the stream names each row that changed. */
@ParameterizedClass
@MethodSource("servers")
record RandomCascadesIT(Database database) {
    private static final String SCHEMA = """
            DROP DATABASE IF EXISTS d; CREATE DATABASE d CHARSET utf8mb4 COLLATE utf8mb4_general_ci; USE d;
            CREATE TABLE fence (id SERIAL);
            CREATE TABLE region (code VARCHAR(9) PRIMARY KEY);
            CREATE TABLE label (id INT PRIMARY KEY);
            CREATE TABLE shop (id INT PRIMARY KEY, region VARCHAR(9), tag INT UNIQUE, v INT,
              FOREIGN KEY (region) REFERENCES region (code) %1$s);
            CREATE TABLE item (shop INT, n INT, label INT, v INT, PRIMARY KEY (shop, n),
              FOREIGN KEY (shop) REFERENCES shop (id) %1$s,
              FOREIGN KEY (label) REFERENCES label (id) ON DELETE SET NULL ON UPDATE CASCADE);
            CREATE TABLE part (shop INT, n INT, k INT, PRIMARY KEY (k, shop, n),
              FOREIGN KEY (shop, n) REFERENCES item (shop, n) %1$s);
            CREATE TABLE pair (region VARCHAR(9), label INT, PRIMARY KEY (region, label),
              FOREIGN KEY (region) REFERENCES region (code) %1$s, FOREIGN KEY (label) REFERENCES label (id) %1$s);
            CREATE TABLE tree (id INT PRIMARY KEY, up INT, shop INT, tag INT,
              FOREIGN KEY (up) REFERENCES tree (id) ON DELETE CASCADE,
              FOREIGN KEY (shop) REFERENCES shop (id) ON DELETE CASCADE ON UPDATE SET NULL,
              FOREIGN KEY (tag) REFERENCES shop (tag) ON DELETE SET NULL ON UPDATE CASCADE)
            """.formatted("ON DELETE CASCADE ON UPDATE CASCADE");

    /** The captured rows, each as its name, a bar and its other values. */
    private static final String ROWS = """
            SELECT CONCAT('item:', shop, ',', n, '|', JSON_ARRAY(label, v)) FROM item
            UNION ALL SELECT CONCAT('part:', k, ',', shop, ',', n, '|') FROM part
            UNION ALL SELECT CONCAT('pair:', region, ',', label, '|') FROM pair
            UNION ALL SELECT CONCAT('tree:', id, '|', JSON_ARRAY(up, shop, tag)) FROM tree
            """;

    /** # stands for a small number, and @ for a code, some of which the collation takes for equal. */
    private static final List<String> INSERTS = List.of(
            "INSERT INTO region VALUES (@)",
            "INSERT INTO label VALUES (#)",
            "INSERT INTO shop VALUES (#, @, #, 0)",
            "INSERT INTO item VALUES (#, #, #, 0)",
            "INSERT INTO item (shop, n) VALUES (#, #)",
            "INSERT INTO part SELECT shop, n, # FROM item WHERE n = #",
            "INSERT INTO pair VALUES (@, #)",
            "INSERT INTO tree VALUES (##, NULL, #, #)",
            "INSERT INTO tree SELECT ##, MAX(id), NULL, NULL FROM tree WHERE id < ##");

    private static final List<String> CHANGES = List.of(
            "DELETE FROM region WHERE code = @",
            "UPDATE region SET code = @ WHERE code = @",
            "DELETE FROM label WHERE id = #",
            "UPDATE label SET id = # WHERE id = #",
            "DELETE FROM shop WHERE id IN (#, #)",
            "REPLACE INTO shop VALUES (#, @, #, 1)",
            "UPDATE shop SET id = # WHERE id = #",
            "UPDATE shop SET id = id - 1 WHERE id > # ORDER BY id",
            "UPDATE shop SET tag = # WHERE id = #",
            "UPDATE shop SET region = @, v = # WHERE id = #",
            "UPDATE item SET n = # WHERE n = #",
            "UPDATE item SET shop = # WHERE shop = #",
            "UPDATE item SET label = # WHERE n = #",
            "UPDATE item SET v = # WHERE n = #",
            "DELETE FROM item WHERE n = #",
            "UPDATE tree SET shop = # WHERE id = ##",
            "DELETE FROM tree WHERE id = ##");

    private static final List<String> CODES = List.of("e", "E", "é", "b", "B ", "c", "d", "f-g");
    private static final Pattern PLACEHOLDER = Pattern.compile("[#@]");

    static Stream<Database> servers() {
        return TestServers.kinds().map(CascadeTrackerIT::hidingCascades);
    }

    @ParameterizedTest
    @ValueSource(strings = {"FULL", "MINIMAL"})
    void everyChangedRowIsNamed(String rowImage) throws Exception {
        int foundByKey = 0;
        for (int seed = 0; seed < Integer.getInteger("millrace.seeds", 4); seed++) {
            database.run(SCHEMA);
            try (Connection writer = database.connect()) {
                Jdbc.run(writer, "USE d", "SET binlog_row_image = " + rowImage);
                foundByKey += play(writer, new Random(seed), rowImage.equals("FULL"));
            }
        }
        assertThat(foundByKey).isGreaterThan(50);
    }

    /** Returns how many rows only a re-read of their keys made right. */
    private int play(Connection writer, Random random, boolean needsNoPass) throws Exception {
        writer.setAutoCommit(false);
        for (int i = 0; i < 400; i++) {
            attempt(writer, INSERTS, random);
        }
        writer.commit();
        int foundByKey = 0;
        try (Follower follower = new Follower(TestServers.endpoint(database), "item|part|pair|tree")) {
            for (int transaction = 0; transaction < 40; transaction++) {
                List<Played> played = new ArrayList<>();
                for (int i = random.nextInt(20); i >= 0; i--) {
                    Set<String> before = rows(writer);
                    String sql = attempt(writer, random.nextInt(4) == 0 ? CHANGES : INSERTS, random);
                    played.add(new Played(sql, differing(before, rows(writer))));
                    Jdbc.run(writer, Follower.FENCE);
                }
                writer.commit();
                for (Played statement : played) {
                    Told told = follower.untilFence();
                    Set<String> unlogged = statement.changed;
                    unlogged.removeAll(told.logged());
                    unlogged.removeIf(row -> told.passes().contains(row.substring(0, row.indexOf(':'))));
                    assertThat(unlogged).as(statement.sql).isSubsetOf(told.reread());
                    if (needsNoPass) {
                        assertThat(told.passes()).as(statement.sql).isEmpty();
                    }
                    foundByKey += unlogged.size();
                }
            }
        }
        return foundByKey;
    }

    private static String attempt(Connection writer, List<String> forms, Random random) throws SQLException {
        String sql = PLACEHOLDER
                .matcher(forms.get(random.nextInt(forms.size())))
                .replaceAll(found -> found.group().equals("#")
                        ? Integer.toString(1 + random.nextInt(7))
                        : "'" + CODES.get(random.nextInt(CODES.size())) + "'");
        try {
            Jdbc.run(writer, sql);
            return sql;
        } catch (SQLIntegrityConstraintViolationException refused) {
            return sql + ", refused";
        }
    }

    private static Set<String> rows(Connection writer) throws SQLException {
        Set<String> rows = new HashSet<>();
        try (Statement query = writer.createStatement();
                ResultSet result = query.executeQuery(ROWS)) {
            while (result.next()) {
                rows.add(result.getString(1));
            }
        }
        return rows;
    }

    private static Set<String> differing(Set<String> before, Set<String> after) {
        Set<String> names = new TreeSet<>();
        Stream.concat(before.stream(), after.stream())
                .filter(row -> before.contains(row) != after.contains(row))
                .forEach(row -> names.add(row.substring(0, row.indexOf('|'))));
        return names;
    }

    private record Played(String sql, Set<String> changed) {}
}
