package dev.millrace.source.mysql.connection;

import static dev.millrace.source.mysql.connection.MySqlEndpoint.HOSTNAME;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.PASSWORD;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.SSL_MODE;
import static dev.millrace.source.mysql.connection.MySqlEndpoint.USER;
import static dev.millrace.source.mysql.connection.Refusals.assertOutage;
import static dev.millrace.source.mysql.connection.Refusals.assertRefused;
import static dev.millrace.source.mysql.connection.TestServers.endpoint;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Database.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("servers")
record ServerChecksIT(Database database) {
    private static final List<TableId> TABLES =
            List.of(new TableId("shop", "a"), new TableId("logs", "b"), new TableId("logs", "c"));

    static Stream<Database> servers() {
        return TestServers.kinds()
                .map(kind -> Database.start(kind, "--binlog-ignore-db=logs", "--binlog-ignore-db=workshop"));
    }

    @Test
    void theThreeGrantsSuffice() {
        assertThat(ServerChecks.problems(endpoint(database))).isEmpty();
    }

    @Test
    void explainsARefusedLogin() {
        assertRefused(endpoint(database, PASSWORD, "wrong"), PASSWORD, "Check database.user and database.password");
        TestServers.createUser(database, "locked", "IDENTIFIED BY 'sync' ACCOUNT LOCK");
        assertRefused(endpoint(database, USER, "locked"), USER, "ACCOUNT UNLOCK");
        TestServers.createUser(database, "expired", "IDENTIFIED BY 'sync' PASSWORD EXPIRE");
        // MariaDB lets it in, and refuses its first query.
        assertThat(ServerChecks.problems(endpoint(database, USER, "expired")))
                .singleElement()
                .matches(problem ->
                        problem.setting().equals(PASSWORD) && problem.message().contains("expired"));
    }

    @Test
    void tooManyConnectionsIsAnOutage() throws SQLException {
        TestServers.createUser(database, "limited", "IDENTIFIED BY 'sync' WITH MAX_USER_CONNECTIONS 1");
        MySqlEndpoint limited = endpoint(database, USER, "limited");
        try (Connection only = limited.connect()) {
            assertOutage(limited, HOSTNAME, "Try again");
        }
    }

    @Test
    void eachMissingGrantComesWithAStatementThatMendsIt() {
        database.run("CREATE USER `o'b@re` IDENTIFIED BY 'sync'");
        MySqlEndpoint bare = endpoint(database, USER, "o'b@re");
        for (int missing = 3; missing > 0; missing--) {
            List<ServerProblem> problems = ServerChecks.problems(bare);
            assertThat(problems)
                    .hasSize(missing)
                    .allMatch(problem -> problem.setting().equals(USER));
            assertThat(ServerChecks.reachable(problems)).isTrue();
            runRemedy(problems.get(0));
        }
        assertThat(ServerChecks.problems(bare)).isEmpty();
    }

    @Test
    void grantsMayBeNarrowOrComeThroughARole() {
        String grants = "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %1$s; GRANT SELECT ON shop.* TO %1$s;";
        database.run("CREATE USER member IDENTIFIED BY 'sync'");
        if (database.kind() == Kind.MYSQL_5_7) { // It has no roles.
            database.run(grants.formatted("member"));
        } else {
            database.run("CREATE ROLE reader; " + grants.formatted("reader") + " GRANT reader TO member;"
                    + " SET DEFAULT ROLE reader " + (database.kind().isMariaDb() ? "FOR" : "TO") + " member");
        }
        assertThat(ServerChecks.problems(endpoint(database, USER, "member"))).isEmpty();
    }

    @Test
    void findsATableWithHiddenColumns() throws SQLException {
        database.run("""
                CREATE DATABASE hr; CREATE TABLE hr.staff (id INT, pay INT);
                CREATE USER clerk IDENTIFIED BY 'sync'; GRANT SELECT (id) ON hr.staff TO clerk
                """);
        List<TableId> staff = List.of(new TableId("hr", "staff"));
        try (Connection connection = endpoint(database, USER, "clerk").connect()) {
            List<ServerProblem> problems = ServerChecks.unreadable(connection, staff);
            assertThat(problems).hasSize(1);
            runRemedy(problems.get(0));
            assertThat(ServerChecks.unreadable(connection, staff)).isEmpty();
        }
    }

    @Test
    void findsAnIgnoredDatabase() throws SQLException {
        assertUnlogged(database, "without binlog-ignore-db=logs");
    }

    @Test
    void findsAReplicaThatDoesNotLogWhatItApplies() throws SQLException {
        try (Database replica =
                Database.start(database.kind(), "--server-id=2", "--log-slave-updates=OFF", "--binlog-do-db=shop")) {
            assertThat(ServerChecks.problems(endpoint(replica))).isEmpty();
            String follow = """
                    CHANGE MASTER TO MASTER_HOST = '%s', MASTER_PORT = %d, MASTER_USER = 'sync', MASTER_PASSWORD = 'sync';
                    START SLAVE
                    """.formatted(database.host(), database.port());
            replica.run(TestServers.inDialect(database.kind(), follow));
            TestServers.awaitAppliers(replica, 1);
            assertThat(messages(replica)).singleElement().asString().containsPattern("log_(slave|replica)_updates=ON");
            assertUnlogged(replica, "with binlog-do-db=logs");
        }
    }

    @Test
    void reportsAllThatIsWrongWithAServerAtOnce() throws SQLException {
        boolean old = database.kind().isMariaDb() || database.kind() == Kind.MYSQL_5_7;
        try (Database unfit = Database.start(
                        database.kind(),
                        "--skip-log-bin",
                        "--binlog-format=MIXED",
                        old ? "--skip-ssl" : "--tls-version=");
                Connection connection = endpoint(unfit).connect()) {
            unfit.run("REVOKE REPLICATION SLAVE ON *.* FROM sync");
            assertThat(messages(unfit))
                    .satisfiesExactly(
                            message -> assertThat(message).contains("log_bin"),
                            message -> assertThat(message).contains("binlog_format is MIXED"),
                            message -> assertThat(message).contains("GRANT REPLICATION SLAVE"));
            assertThatThrownBy(() -> BinlogEnd.of(connection, ServerInfo.of(connection)))
                    .hasMessageContaining("log_bin");
            assertRefused(endpoint(unfit, SSL_MODE, "required"), SSL_MODE, "does not offer TLS");
        }
    }

    private void runRemedy(ServerProblem problem) {
        database.run(problem.message().substring(problem.message().indexOf("GRANT ")));
    }

    private static List<String> messages(Database server) {
        return ServerChecks.problems(endpoint(server)).stream()
                .map(ServerProblem::message)
                .toList();
    }

    private static void assertUnlogged(Database server, String remedy) throws SQLException {
        try (Connection connection = endpoint(server).connect()) {
            assertThat(ServerChecks.unlogged(connection, TABLES))
                    .singleElement()
                    .satisfies(problem -> {
                        assertThat(problem.setting()).isEqualTo("table.include.list");
                        assertThat(problem.message()).contains("logs.b", remedy);
                    });
        }
    }
}
