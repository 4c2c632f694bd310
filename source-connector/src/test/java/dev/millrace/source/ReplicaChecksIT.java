package dev.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.source.mysql.connection.ServerChecks;
import dev.millrace.source.mysql.connection.ServerProblem;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TestServers;
import dev.millrace.source.mysql.connection.WithEachDatabase;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Database.Kind;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Replica;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;

/** A server that keeps changes out of its binlog stops the source, which has only the three grants. */
class ReplicaChecksIT extends WithEachDatabase {
    private static Replica replica;
    private static int tests;

    private Mirror mirror;

    @BeforeEach
    void createTable() {
        if (replica == null) {
            replica = Replica.of(database, Replica.Tracking.POSITION);
        }
        mirror = new Mirror(database, "db" + ++tests);
        mirror.sql("CREATE TABLE t_1 (id INT PRIMARY KEY, n INT NOT NULL); INSERT INTO t_1 VALUES (1, 0), (2, 0)");
        replica.catchUp();
    }

    @AfterEach
    void stopTask() {
        mirror.close();
    }

    @AfterParameterizedClassInvocation
    static void stopReplica() {
        replica.close();
        replica = null;
    }

    @Test
    void aFilterIsRefusedExactlyWhenTheReplicaDropsTheRows() throws SQLException {
        List<String> filters = List.of(
                "do_db=other",
                "do_db=other,$",
                "do_db=$;ignore_db=$",
                "ignore_db=other,$",
                "ignore_db=$x",
                "do_table=$.other",
                "do_table=$.t_1;wild_ignore_table=$.%",
                "ignore_table=$.t_1;wild_do_table=$.%",
                "ignore_table=$.T_1",
                "wild_do_table=$.t\\_%",
                "wild_do_table=other.%",
                "wild_do_table=$.t%;wild_ignore_table=$.%",
                "wild_ignore_table=other.%,d%.___",
                "wild_ignore_table=$.T%",
                "wild_ignore_table=$.t\\%",
                "rewrite_db=$->spare",
                "rewrite_db=spare->$");
        mirror.sql("CREATE DATABASE spare; CREATE TABLE spare.t_1 LIKE t_1");
        int id = 10;
        for (String filter : filters) {
            setFilters(filter);
            mirror.sql("INSERT INTO t_1 VALUES (" + ++id + ", 0)");
            replica.catchUp();
            boolean dropped = replica.database()
                    .query("SELECT 1 FROM " + mirror.name() + ".t_1 WHERE id = " + id)
                    .isEmpty();
            List<ServerProblem> problems = problemsOn(replica.database());
            setFilters("");

            assertThat(problems).as(filter).hasSize(dropped ? 1 : 0);
        }
    }

    @Test
    void aFilterThatIsSetWhileTheTaskRunsStopsItAndNoRowIsLostOnceItIsGone() {
        startOn(replica.database().port());

        setFilters("ignore_table=$.t_1");
        try {
            mirror.sql("UPDATE t_1 SET n = 2");
            assertStops("replicate-ignore-table", mirror.name() + ".t_1");
        } finally {
            setFilters("");
        }

        restoreOnReplicaAndRestart("UPDATE %s.t_1 SET n = 2");
    }

    @Test
    void aFilterThatIsMetAtAStartLosesNoRowToOlderEvents() {
        startOn(replica.database().port());
        mirror.close();
        mirror.sql("UPDATE t_1 SET n = n + 1;".repeat(300));

        setFilters("wild_ignore_table=$.t%");
        try {
            mirror.sql("UPDATE t_1 SET n = -1");
            mirror.start();
            assertStops("replicate-wild-ignore-table");
        } finally {
            setFilters("");
        }

        restoreOnReplicaAndRestart("UPDATE %s.t_1 SET n = -1");
    }

    @Test
    void aFilterThatIsMetBesideAnotherProblemStillLeadsToAPass() {
        startOn(replica.database().port());
        mirror.close();
        setFilters("ignore_table=$.t_1");
        setFormat("MIXED");
        try {
            mirror.sql("UPDATE t_1 SET n = 3");
            assertThatThrownBy(() -> {
                        mirror.start();
                        mirror.pollUntil(() -> false);
                    })
                    .hasStackTraceContaining("replicate-ignore-table")
                    .hasStackTraceContaining("binlog_format is MIXED");
            mirror.storeOffset();
        } finally {
            setFormat("ROW");
            setFilters("");
        }
        restoreOnReplicaAndRestart("UPDATE %s.t_1 SET n = 3");
    }

    @Test
    void aReconnectionToAServerThatLogsTooLittleStopsTheTask() {
        try (Proxy proxy = Proxy.to(database.port());
                Database unfit =
                        Database.start(kind, "--server-id=2", "--log-slave-updates=OFF", "--binlog-do-db=other")) {
            unfit.run(inDialect("CHANGE MASTER TO " + primary() + "; START SLAVE"));
            TestServers.awaitAppliers(unfit, 1);
            startOn(proxy.port());

            proxy.redirect(unfit.port());
            proxy.cut();

            assertStops("_updates=ON", "binlog-do-db=" + mirror.name());
        }
    }

    @Test
    void aFilterOfANamedChannelIsFound() throws SQLException {
        assumeTrue(kind != Kind.MYSQL_5_7, "Its filters apply to all channels.");
        Database server = replica.database();
        // Nothing is asked of this channel's source, since only its applier is started.
        String source = primary().replace("PORT = " + database.port(), "PORT = " + server.port());
        try {
            if (kind.isMariaDb()) {
                server.run("CHANGE MASTER 'named' TO %s; SET GLOBAL named.replicate_ignore_db = '%s'"
                                .formatted(source, mirror.name())
                        + "; START SLAVE 'named' SQL_THREAD");
                TestServers.awaitAppliers(server, 2);
                assertThat(problemsOn(server)).singleElement().asString().contains("GRANT SLAVE MONITOR");
                server.run("GRANT SLAVE MONITOR ON *.* TO sync");
            } else {
                server.run(inDialect("CHANGE MASTER TO " + source + " FOR CHANNEL 'named'"));
                server.run("CHANGE REPLICATION FILTER REPLICATE_IGNORE_DB = (%s) FOR CHANNEL 'named'"
                        .formatted(mirror.name()));
            }
            assertThat(problemsOn(server)).singleElement().asString().contains("replicate-ignore-db", "'named'");
        } finally {
            server.run(
                    kind.isMariaDb()
                            ? "STOP SLAVE 'named'; RESET SLAVE 'named' ALL; REVOKE SLAVE MONITOR ON *.* FROM sync"
                            : "RESET REPLICA ALL FOR CHANNEL 'named'");
        }
    }

    private void startOn(int port) {
        mirror.settings.put("database.port", String.valueOf(port));
        mirror.start();
        expectRows();
        mirror.storeOffset();
    }

    private void assertStops(String... texts) {
        assertThatThrownBy(() -> mirror.pollUntil(() -> false)).satisfies(failure -> {
            for (String text : texts) {
                assertThat(failure).hasStackTraceContaining(text);
            }
        });
        mirror.storeOffset();
    }

    /** A dump is restored without logging, so only a pass can find these rows. */
    private void restoreOnReplicaAndRestart(String sql) {
        replica.database().run("SET sql_log_bin = 0; " + sql.formatted(mirror.name()));
        mirror.start();
        expectRows();
    }

    private void expectRows() {
        mirror.expect("t_1", () -> Documents.inTable(database, mirror.name(), "t_1"));
    }

    private List<ServerProblem> problemsOn(Database server) throws SQLException {
        try (Connection connection = TestServers.endpoint(server).connect()) {
            return ServerChecks.unlogged(connection, List.of(new TableId(mirror.name(), "t_1")));
        }
    }

    /** Takes filters such as {@code do_db=a,b;ignore_table=a.t}, in which $ is this test's database. */
    private void setFilters(String filters) {
        replica.catchUp();
        StringBuilder script = new StringBuilder(inDialect("STOP SLAVE;"));
        for (String option : List.of(
                "do_db", "ignore_db", "do_table", "ignore_table", "wild_do_table", "wild_ignore_table", "rewrite_db")) {
            String rules = (";" + filters)
                    .replaceFirst("^.*;" + option + "=([^;]*).*$|^.*$", "$1")
                    .replace("$", mirror.name())
                    .replace("\\", "\\\\");
            if (kind.isMariaDb()) {
                script.append("SET GLOBAL replicate_%s = '%s';".formatted(option, rules));
            } else {
                String list = option.startsWith("wild")
                        ? rules.replaceAll("[^,]+", "'$0'")
                        : rules.replaceAll("(\\w+)->(\\w+)", "($1, $2)");
                script.append("CHANGE REPLICATION FILTER replicate_%s = (%s);".formatted(option, list));
            }
        }
        replica.database().run(script + inDialect("START SLAVE"));
        TestServers.awaitAppliers(replica.database(), 1);
    }

    private void setFormat(String format) {
        replica.database().run(inDialect("STOP SLAVE; SET GLOBAL binlog_format = " + format + "; START SLAVE"));
        TestServers.awaitAppliers(replica.database(), 1);
    }

    private static String primary() {
        return "MASTER_HOST = '%s', MASTER_PORT = %d, MASTER_USER = 'sync', MASTER_PASSWORD = 'sync'"
                .formatted(database.host(), database.port());
    }

    private String inDialect(String sql) {
        return TestServers.inDialect(kind, sql);
    }
}
