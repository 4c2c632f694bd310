package dev.millrace.source.poll;

import static dev.millrace.source.poll.Shop.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.source.api.SourceReader;
import dev.millrace.source.mysql.connection.WithEachDatabase;
import dev.millrace.testbed.Documents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements of the user's own, on a real server whose zone is not UTC. */
class UserStatementsIT extends WithEachDatabase {
    @Test
    void pollsLogstashsStatementWithJoinsParametersAndEveryKindOfValue() {
        try (Shop shop = new Shop(database, """
                CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(20) CHARSET latin1, tags SET('a', 'b'), region ENUM('eu', 'us'),
                    extra JSON, seen TIMESTAMP NOT NULL);
                CREATE TABLE orders (id INT PRIMARY KEY, customer INT, total DECIMAL(8, 2), seen TIMESTAMP NOT NULL);
                INSERT INTO customers VALUES (1, 'Zoë', 'a,b', 'eu', '{"x": [1]}', '2024-01-01'), (2, 'Al', '', 'us', NULL, '2024-01-01');
                INSERT INTO orders VALUES (1, 1, 1.50, '2024-01-02'), (2, 1, 2, '2024-01-02'), (3, 2, 3, '2024-01-02')""")) {
            shop.source.set(
                    "table.include.list", "", "page.max.rows", "1", "tracking.column", "unix_ts", "statement", """
                    -- :no_parameter
                    SELECT CONCAT(c.name, o.id) AS code, c.tags, c.extra AS more, o.total * 2 AS twice, o.total / 1e0 AS rough, ':x?' AS mark,
                        DATE('2024-05-06') AS day, NULL AS nothing, UNIX_TIMESTAMP(GREATEST(o.seen, c.seen)) AS unix_ts
                    FROM orders o JOIN customers c ON c.id = o.customer
                    WHERE c.region = :region AND c.name <> :hostile AND UNIX_TIMESTAMP(GREATEST(o.seen, c.seen)) > :sql_last_value
                    ORDER BY o.seen;\r
                    """);
            shop.source.set(
                    "statement.name",
                    shop.name + ".view",
                    "statement.key.columns",
                    "Code",
                    "column.exclude.list",
                    ".*unix_ts");
            shop.source.set("statement.parameters", "{\"region\": \"eu\", \"hostile\": \"' OR 1 -- \\\\\"}");
            assertThat(shop.source.problems()).isEmpty();
            shop.source.start();
            shop.source.expect("view", viewOf("[\"a\", \"b\"]"));

            shop.sql("UPDATE customers SET tags = 'b', seen = NOW()");
            shop.source.expect("view", viewOf("[\"b\"]"));
            assertThat(shop.rest("view")).hasSize(4);
        }
    }

    @Test
    void pollsAGroupedStatementByATimeAndRefusesAKeyThatRepeats() {
        try (Shop shop = new Shop(
                database, PollingIT.STAMPED + "INSERT INTO t SELECT n, n % 3, '2024-01-01' FROM " + numbers(9))) {
            shop.source.set(
                    "table.include.list", "", "statement.name", shop.name + ".sums", "statement.key.columns", "a");
            shop.source.set(
                    "statement",
                    "SELECT a, SUM(id) s, COUNT(*) n, MAX(updated_at) updated_at FROM t GROUP BY a HAVING MAX(updated_at) > :sql_last_value");
            String sums =
                    "SELECT a, JSON_OBJECT('a', a, 's', SUM(id), 'n', COUNT(*)) FROM " + shop.name + ".t GROUP BY a";
            shop.start();
            shop.source.expect("sums", Documents.selected(database, sums));
            shop.sql("INSERT INTO t VALUES (10, 1, NOW())");
            shop.source.expect("sums", Documents.selected(database, sums));

            // No poll has two of these rows on one page.
            shop.source.set("statement", "SELECT * FROM t WHERE id IN (7, 10)", "page.max.rows", "1");
            shop.start();
            assertThatThrownBy(() -> shop.source.pollUntil("it fails", () -> false))
                    .hasStackTraceContaining("several rows with the key");
        }
    }

    @Test
    void aGroupIsWholeAlthoughTheLastValueFiltersItsRows() {
        try (Shop shop = new Shop(
                database,
                PollingIT.STAMPED + "INSERT INTO t SELECT n, n % 3, FROM_UNIXTIME(n * 1000) FROM " + numbers(9))) {
            shop.source.set(
                    "table.include.list", "", "statement.name", shop.name + ".sums", "statement.key.columns", "a");
            shop.source.set(
                    "statement",
                    "SELECT a, SUM(id) s, MAX(updated_at) updated_at FROM t WHERE updated_at > :sql_last_value GROUP BY a");
            String sums = "SELECT a, JSON_OBJECT('a', a, 's', SUM(id)) FROM " + shop.name + ".t GROUP BY a";
            shop.start();
            shop.awaitCursor("sums", "1970");
            shop.sql("INSERT INTO t VALUES (10, 1, NOW()), (11, 2, NOW())");

            shop.source.expect("sums", Documents.selected(database, sums));
        }
    }

    @Test
    void aListIsNotCutAtTheServersDefaultLength() {
        try (Shop shop =
                new Shop(database, PollingIT.STAMPED + "INSERT INTO t SELECT n, 1, NOW() FROM " + numbers(3))) {
            String part = "REPEAT('x', 400000)"; // MariaDB cuts at 1 MiB, and MySQL at 1 KiB.
            shop.source.set("table.include.list", "", "statement.name", shop.name + ".v", "statement.key.columns", "a");
            shop.source.set(
                    "statement",
                    "SELECT a, LENGTH(GROUP_CONCAT(%1$s)) n, JSON_LENGTH(JSON_ARRAYAGG(%1$s)) j, GROUP_CONCAT(LEFT(%1$s, 500)) s,"
                                    .formatted(part)
                            + " MAX(updated_at) updated_at FROM t GROUP BY a");
            shop.start();
            shop.source.pollUntil("the row has come", () -> shop.source.sent().contains("v 1"));

            JsonNode row = shop.source.documents("v").byId().get("1");
            assertThat(row.path("n").asInt()).isEqualTo(1_200_002);
            assertThat(row.path("j").asInt()).isEqualTo(3);
            assertThat(row.path("s").asText()).hasSize(1502);
        }
    }

    @Test
    void aValueThatTheServerStillCutsIsAnError() {
        // MariaDB cuts a list at max_allowed_packet. MySQL does not, but makes NULL of other values of that size.
        String value = kind.isMariaDb()
                ? "GROUP_CONCAT(REPEAT('x', @@max_allowed_packet DIV 2))"
                : "REPEAT('x', @@max_allowed_packet + MAX(id))";
        try (Shop shop =
                new Shop(database, PollingIT.STAMPED + "INSERT INTO t SELECT n, 1, NOW() FROM " + numbers(3))) {
            shop.source.set("table.include.list", "", "statement.name", shop.name + ".v", "statement.key.columns", "a");
            shop.source.set(
                    "statement", "SELECT a, LENGTH(" + value + ") n, MAX(updated_at) updated_at FROM t GROUP BY a");
            shop.start();

            assertThatThrownBy(() -> shop.source.pollUntil(
                            "a row has come", () -> !shop.source.sent().isEmpty()))
                    .hasStackTraceContaining("Raise max_allowed_packet");
            try (SourceReader asVerifyReads = SourceReader.ofPolling(shop.source.settings())) {
                assertThatThrownBy(() -> asVerifyReads.tables().get(0).first(1))
                        .hasMessageContaining("Raise max_allowed_packet");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " GROUP BY label, id"})
    void aStatementGivesTheValuesThatItsTableDoes(String grouping) {
        try (Shop shop = new Shop(database, """
                CREATE TABLE t (label ENUM('z', 'm', 'a'), id BIGINT UNSIGNED, PRIMARY KEY (label, id), updated_at TIMESTAMP(2) NULL, e ENUM('x', 'é'),
                    s SET('p', 'q'), b BIT(10), y YEAR, f FLOAT, d DECIMAL(30, 5), tm TIME(1), dt DATETIME(4), bin VARBINARY(9), txt MEDIUMTEXT,
                    j JSON, g POINT, tiny TINYINT(1));
                INSERT INTO t SELECT 1 + n %% 3, 18446744073709551615 - n, '2024-01-01', 'é', 'p,q', 513, 2024, 0.1, 1.5, '-30:00:00.5',
                    '2024-02-03 04:05:06.7', x'00ff', '😀', '{"a": [1]}', POINT(1, 2), 1 FROM %s""".formatted(numbers(9)))) {
            shop.source.set("statement", "SELECT * FROM t" + grouping, "statement.name", shop.name + ".v");
            shop.source
                    .set("statement.key.columns", "label, id", "page.max.rows", "2")
                    .start();
            shop.source.pollUntil(
                    "the table is loaded",
                    () -> shop.source.documents("t").byId().size() == 9);

            shop.source.expect("v", shop.source.documents("t"));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "wall < NOW()",
                "t.`Wall` <= current_timestamp",
                "now() > wall",
                "wall < (NOW() - INTERVAL 5 SECOND)"
            })
    void refusesTheSessionsClockBesideADatetimeOfAnotherZone(String condition) {
        try (Shop shop = new Shop(database, """
                CREATE TABLE t (id INT PRIMARY KEY, wall DATETIME, updated_at TIMESTAMP NULL);
                INSERT INTO t VALUES (1, NOW() - INTERVAL 1 MINUTE, NOW() - INTERVAL 1 MINUTE)""")) {
            shop.source.set(
                    "table.include.list", "", "statement.name", shop.name + ".v", "statement.key.columns", "id");
            String problem = shop.source
                    .set("statement", "SELECT * FROM t WHERE " + condition)
                    .problems()
                    .get("statement");
            assertThat(problem).containsIgnoringCase("compares wall");
            assertThat(shop.source.set("datetime.timezone", "UTC").problems()).isEmpty();

            String remedy = problem.substring(problem.indexOf("CONVERT_TZ"), problem.length() - 1);
            shop.source.set(
                    "datetime.timezone",
                    "",
                    "statement",
                    "SELECT * FROM t WHERE updated_at < NOW() AND wall < " + remedy);
            shop.start();
            shop.source.pollUntil("the row has come", () -> shop.source.sent().contains("v 1"));
        }
    }

    private static Documents viewOf(String tags) {
        String row =
                "SELECT 'Zoë%1$d', '{\"code\": \"Zoë%1$d\", \"tags\": %2$s, \"more\": {\"x\": [1]}, \"twice\": %3$s, \"rough\": %4$s,"
                        + " \"mark\": \":x?\", \"day\": \"2024-05-06\", \"nothing\": null}'";
        return Documents.selected(
                database, row.formatted(1, tags, "3", "1.5") + " UNION ALL " + row.formatted(2, tags, "4", "2"));
    }
}
