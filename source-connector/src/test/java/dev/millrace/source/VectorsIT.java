package dev.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.source.api.SourceReader;
import dev.millrace.source.api.TableRows;
import dev.millrace.source.mysql.connection.TestServers;
import dev.millrace.source.poll.MySqlPollingSourceConnector;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Database.Kind;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.SourceRun;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables with a VECTOR column, whose type the JDBC driver does not know, in each way that the sources read. */
@ParameterizedClass
@MethodSource("servers")
record VectorsIT(Database database) {
    private static final String VECTOR = "x'0000c03f00000040'"; // [1.5, 2]

    static Stream<Database> servers() {
        return TestServers.kinds().map(kind -> Database.start(kind, "--loose-innodb-native-foreign-keys=ON"));
    }

    @BeforeEach
    void requireVectors() {
        assumeTrue(database.kind() == Kind.MYSQL || database.kind() == Kind.MARIADB, "It has no VECTOR type.");
    }

    @Test
    void theBinlogSourceFollowsThemThroughJoinsAndCascades() {
        try (Mirror mirror = new Mirror(database, "logged")) {
            mirror.sql("""
                    CREATE TABLE p (id INT PRIMARY KEY, e VECTOR(2) NOT NULL %2$s);
                    CREATE TABLE c (id INT PRIMARY KEY, p INT, e VECTOR(2), FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE);
                    INSERT INTO p VALUES (1, %1$s), (2, %1$s); INSERT INTO c VALUES (1, 1, %1$s), (2, 2, NULL)
                    """.formatted(VECTOR, database.kind().isMariaDb() ? ", VECTOR INDEX (e)" : ""));
            mirror.settings.putAll(Map.of(
                    "documents", "whole",
                    "documents.whole.table", "logged.p",
                    "documents.whole.embed.cs.table", "logged.c",
                    "documents.whole.embed.cs.on", "id = p"));
            assertThat(new SourceRun(MySqlSourceConnector::new, mirror.settings).problems())
                    .isEmpty();
            mirror.start();
            mirror.catchUp();

            mirror.sql("DELETE FROM p WHERE id = 2");

            mirror.expect("c", () -> document("{'id': 1, 'p': 1, 'e': [1.5, 2]}"));
            mirror.expect(
                    "whole", () -> document("{'id': 1, 'e': [1.5, 2], 'cs': [{'id': 1, 'p': 1, 'e': [1.5, 2]}]}"));
            assertEachHasTheVector(SourceReader.ofBinlog(mirror.settings), "c", "p", "whole");
        }
    }

    @Test
    void thePollingSourceReadsThemFromTablesAndStatements() {
        database.run("""
                CREATE DATABASE polled; CREATE TABLE polled.t (id INT PRIMARY KEY, e VECTOR(2));
                INSERT INTO polled.t VALUES (1, %s)""".formatted(VECTOR));
        try (SourceRun source = new SourceRun(
                MySqlPollingSourceConnector::new, Project.examplePollingSource(database, "polled", "polled\\..*"))) {
            source.set("tracking.column", "id", "statement.key.columns", "id");
            List<String> statements = new ArrayList<>(
                    List.of("SELECT * FROM t", "SELECT a.id, b.e FROM t a JOIN t b USING (id) GROUP BY a.id"));
            if (!database.kind().isMariaDb()) { // MariaDB describes a computed vector as plain bytes.
                statements.add("SELECT * FROM t UNION ALL SELECT * FROM t WHERE id < 0");
            }
            for (int i = 0; i < statements.size(); i++) {
                source.set("statement", statements.get(i), "statement.name", "polled.v" + i);
                assertThat(source.problems()).isEmpty();
                source.start();
                source.expect("t", document("{'id': 1, 'e': [1.5, 2]}"));
                source.expect("v" + i, source.documents("t"));
                assertEachHasTheVector(SourceReader.ofPolling(source.settings()), "t", "v" + i);
            }
        }
    }

    /** Reads the rows as verify, repair and check do. */
    private static void assertEachHasTheVector(SourceReader source, String... names) {
        try (source) {
            Stream<TableRows> relations =
                    source.tables().stream().filter(rows -> !rows.shortName().equals("fence"));
            assertThat(relations)
                    .hasSize(names.length)
                    .allSatisfy(rows -> assertThat(new String(rows.first(1).json(0), StandardCharsets.UTF_8))
                            .contains("[1.5,2"));
        }
    }

    private Documents document(String json) {
        return Documents.selected(database, "SELECT 1, '" + json.replace('\'', '"') + "'");
    }
}
