package dev.millrace.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.source.binlog.protocol.BinlogDump;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.MySqlErrors;
import dev.millrace.source.mysql.connection.PacketChannel;
import dev.millrace.source.mysql.connection.ServerChecks;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TestServers;
import dev.millrace.source.poll.MySqlPollingSourceConnector;
import dev.millrace.testbed.AwsSignatures;
import dev.millrace.testbed.Certificates;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Database.Kind;
import dev.millrace.testbed.Documents;
import dev.millrace.testbed.Json;
import dev.millrace.testbed.MySqlGateway;
import dev.millrace.testbed.Project;
import dev.millrace.testbed.Proxy;
import dev.millrace.testbed.Replica;
import dev.millrace.testbed.SourceRun;
import java.sql.Connection;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Real servers, behind proxies or with flags that make them answer as hosted databases are documented to. */
class HostedDatabasesIT {
    private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)";

    private static Database mysql;
    private static Database mariaDb;

    @BeforeAll
    static void start() {
        mysql = Database.start(Kind.MYSQL);
        mariaDb = Database.start(Kind.MARIADB, "--version=11.8.0-MariaDB-azure");
    }

    @AfterAll
    static void stop() {
        mysql.close();
        mariaDb.close();
    }

    @Test
    void logsInWithFreshTokensThroughAProxyThatHidesTheKindOfServer() throws Exception {
        for (Database database : new Database[] {mysql, mariaDb}) {
            Set<String> tokens = ConcurrentHashMap.newKeySet();
            try (MySqlGateway rds = new MySqlGateway(database, token -> {
                        tokens.add(token);
                        return token.contains("DBUser=iam&") && token.contains("%2Feu-west-1%2Frds-db%2F");
                    });
                    Mirror mirror = new Mirror(database, "iam")) {
                mirror.sql(
                        TABLE + "; CREATE USER iam; GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO iam");
                mirror.settings.putAll(Map.of(
                        "database.port", String.valueOf(rds.port()),
                        "database.user", "iam",
                        "database.aws.region", "us-east-1",
                        "database.aws.access.key.id", "KEY",
                        "database.ssl.truststore", Certificates.pem().toString(),
                        "database.ssl.mode", "verify_ca"));
                assertThat(mirror.problems()).containsOnlyKeys("database.aws.secret.access.key");
                mirror.settings.put("database.aws.secret.access.key", AwsSignatures.SECRET);
                assertThat(mirror.problems()).containsOnlyKeys("database.password");
                mirror.settings.remove("database.password");
                assertThat(mirror.problems().get("database.ssl.mode")).contains("verify_identity");
                assertThat(tokens).isEmpty();
                mirror.settings.put("database.ssl.mode", "verify_identity");
                assertThat(mirror.problems().get("database.aws.region")).contains("rds-db:connect");

                tokens.clear();
                mirror.settings.put("database.aws.region", AwsSignatures.REGION);
                mirror.start();
                mirror.catchUp();
                mirror.sql("INSERT INTO t VALUES (2)");
                assertThat(mirror.catchUp()).containsExactly("t 2");
                mirror.pollUntil(() -> mirror.problems().isEmpty() && tokens.size() > 1);
            }
        }
    }

    @Test
    void bothSourcesFollowASwitchoverThatCutsNoConnection() throws Exception {
        try (Replica replica = Replica.of(mysql, Replica.Tracking.GTID);
                Proxy name = Proxy.to(mysql.port());
                Mirror mirror = started(mysql, "switched", name);
                SourceRun polling = new SourceRun(
                        MySqlPollingSourceConnector::new,
                        Project.examplePollingSource(mysql, "polled", "switched\\.t"))) {
            polling.set("database.port", String.valueOf(name.port()), "tracking.column", "id")
                    .start();
            polling.pollUntil("the load is done", () -> polling.sent().contains("t 1"));
            replica.catchUp();
            Database promoted = replica.promote();
            name.rename(promoted.port());
            promoted.run("INSERT INTO switched.t VALUES (2)");

            mirror.pollUntil(() -> mirror.documents("t").byId().containsKey("2"));
            polling.pollUntil("the new row comes", () -> polling.sent().contains("t 2"));
            assertThat(mirror.records()).containsEntry("switched.t", 2L);
            try (Connection old = mysql.connect()) {
                ServerInfo expected = ServerInfo.of(old);
                assertThatThrownBy(() -> TestServers.endpoint(promoted).openChannel(TestServers.PATIENCE, expected))
                        .matches(MySqlErrors::isTransient);
            }
        }
    }

    @Test
    void waitsOutAReaderWithoutABinlogAndKeepsItsPosition() throws Exception {
        try (Database reader = Database.start(Kind.MARIADB, "--skip-log-bin", "--innodb-read-only");
                Proxy name = Proxy.to(mariaDb.port());
                Mirror mirror = started(mariaDb, "aurora", name)) {
            mirror.storeOffset();
            name.redirect(reader.port());
            mirror.sql("INSERT INTO t VALUES (2)");
            awaitRetries(mirror, reader);
            assertThat(mirror.problems().get("database.hostname")).contains("writer endpoint");
            mirror.start();
            awaitRetries(mirror, reader);

            name.redirect(mariaDb.port());
            assertThat(mirror.catchUp()).containsExactly("t 2");
            try (PacketChannel wire = TestServers.endpoint(reader).openChannel(TestServers.PATIENCE)) {
                assertThatThrownBy(() -> BinlogDump.fileCreated(wire, new BinlogPoint("binlog.000001", 4)))
                        .matches(e -> MySqlErrors.isTransient(e) && !BinlogDump.isPositionLost((Exception) e));
            }
        }
    }

    @Test
    void readsAgainOnAGaleraNodeWhereTheSameGtidIsAnotherTransaction() {
        try (Database node = Database.start(
                        Kind.MARIADB,
                        "--server-id=2",
                        "--log-slave-updates",
                        "--wsrep-on",
                        "--wsrep-provider=" + mariaDb.value("SELECT @@basedir") + "/lib/galera/libgalera_smm.so",
                        "--wsrep-cluster-address=gcomm://",
                        "--wsrep-node-address=127.0.0.1",
                        "--wsrep-provider-options=gmcast.listen_addr=tcp://127.0.0.1:0");
                Proxy name = Proxy.to(mariaDb.port());
                Mirror mirror = started(mariaDb, "galera", name)) {
            String last = mariaDb.value("SELECT SUBSTRING_INDEX(@@gtid_binlog_pos, '-', -1)");
            node.run("CREATE DATABASE galera; USE galera; CREATE TABLE fence (id INT PRIMARY KEY); " + TABLE
                    + "; SET server_id = 1, gtid_seq_no = " + last + "; INSERT INTO t VALUES (2)");
            assertThat(node.value("SELECT @@gtid_binlog_pos")).isEqualTo("0-1-" + last);
            name.redirect(node.port());

            mirror.pollUntil(() -> mirror.documents("t").byId().containsKey("2"));
        }
    }

    /** MariaDB logs a hidden BIGINT for a unique key over a text, and the proxy removes the catalog's hint of it. */
    @Test
    void passesOverARowIdThatOnlyTheBinlogHasIfTheServerIsAlibabas() {
        String table = "CREATE TABLE u (id INT NOT NULL UNIQUE, a TEXT UNIQUE)";
        try (Proxy rds = Proxy.to(mariaDb.port())) {
            rds.rewrite("\4HASH", "\4TREE");
            try (Mirror mirror = started(mariaDb, "unexplained", rds)) {
                mirror.sql(table);
                mirror.catchUp();
                mirror.sql("INSERT INTO u VALUES (1, 'x')");
                assertThatThrownBy(mirror::catchUp).hasStackTraceContaining("are not those in the catalog");
            }
            rds.rewrite("\10hostname", "\10rds_name");
            try (Mirror mirror = started(mariaDb, "alibaba", rds)) {
                mirror.sql(table);
                mirror.catchUp();
                long passes = mirror.passes();
                mirror.sql("INSERT INTO u VALUES (1, 'x'), (2, 'y'); UPDATE u SET a = 'z' WHERE id = 1;"
                        + " DELETE FROM u WHERE id = 2");
                mirror.expect("u", () -> new Documents(Map.of("1", Json.parse("{\"id\": 1, \"a\": \"z\"}"))));
                assertThat(mirror.passes()).isEqualTo(passes);
            }
        }
    }

    @Test
    void warnsThatAzureKeepsNoBinlog() throws Exception {
        try (Connection connection = TestServers.endpoint(mariaDb).connect()) {
            ServerInfo server = ServerInfo.of(connection);
            assertThat(ServerChecks.binlogWarning(connection, server).orElseThrow())
                    .contains("binlog_expire_logs_seconds");
            mariaDb.run("SET GLOBAL binlog_expire_logs_seconds = 259200");
            assertThat(ServerChecks.binlogWarning(connection, server)).isEmpty();
        }
    }

    private static Mirror started(Database database, String title, Proxy name) {
        Mirror mirror = new Mirror(database, title);
        mirror.sql(TABLE);
        mirror.settings.put(MySqlEndpoint.PORT, String.valueOf(name.port()));
        mirror.settings.put("database.ssl.mode", "disabled");
        mirror.start();
        mirror.catchUp();
        mirror.catchUp();
        return mirror;
    }

    /** Each attempt runs the statement that lists the server's variables a few times. */
    private static void awaitRetries(Mirror mirror, Database server) {
        String count =
                "SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'COM_SHOW_VARIABLES'";
        long before = Long.parseLong(server.value(count));
        mirror.pollUntil(() -> Long.parseLong(server.value(count)) > before + 6);
    }
}
