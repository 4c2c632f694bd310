package dev.millrace.source.mysql.connection;

import static dev.millrace.source.mysql.connection.TestServers.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.testbed.Database;
import dev.millrace.testbed.Database.Kind;
import dev.millrace.testbed.Wait;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Both connections, on a server whose defaults would spoil a session that inherited them. */
@ParameterizedClass
@MethodSource("servers")
record ConnectionIT(Database database) {
    static Stream<Database> servers() {
        return TestServers.kinds()
                .map(kind -> Database.start(
                        kind,
                        "--default-time-zone=+05:30",
                        "--character-set-server=latin1",
                        "--sql-mode=ANSI,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH",
                        "--transaction-isolation=SERIALIZABLE",
                        "--max-allowed-packet=64M",
                        "--local-infile=ON",
                        kind.isMariaDb() ? "--max-statement-time=100" : "--max-execution-time=100000"));
    }

    @Test
    void theSessionInheritsNoDefault() throws SQLException {
        String limits = "SET GLOBAL sql_select_limit = %1$s, GLOBAL max_join_size = %1$s, GLOBAL autocommit = %2$s";
        database.run(limits.formatted(1, 0));
        try (Connection connection = endpoint().connect()) {
            boolean mariaDb = database.kind().isMariaDb();
            assertThat(ResultRow.value(
                            connection,
                            "SELECT CONCAT_WS(' ', @@time_zone, @@sql_mode, @@autocommit + 0,"
                                    + " @@character_set_results, HEX('😀'), @@sql_big_selects + 0)"))
                    .isEqualTo("+00:00 ALLOW_INVALID_DATES 1 utf8mb4 F09F9880 1");
            assertThat(ResultRow.value(
                            connection,
                            mariaDb ? "SELECT @@max_statement_time = 0" : "SELECT @@max_execution_time = 0"))
                    .isEqualTo("1");
            assertThat(ResultRow.value(
                            connection, mariaDb ? "SELECT @@tx_isolation" : "SELECT @@transaction_isolation"))
                    .isEqualTo("REPEATABLE-READ");
            assertThat(ResultRow.all(connection, "SELECT 1 UNION SELECT 2")).hasSize(2);
        } finally {
            database.run(limits.formatted("DEFAULT", 1));
        }
    }

    @Test
    void sendsNoLocalFile() throws SQLException {
        database.run("CREATE DATABASE files; CREATE TABLE files.t (a TEXT)");
        try (Connection root = endpoint(MySqlEndpoint.USER, "root", MySqlEndpoint.PASSWORD, "")
                        .connect();
                Statement statement = root.createStatement()) {
            assertThatThrownBy(() -> statement.execute("LOAD DATA LOCAL INFILE 'pom.xml' INTO TABLE files.t"))
                    .isInstanceOf(SQLException.class);
        }
        assertThat(database.query("SELECT * FROM files.t")).isEmpty();
    }

    @Test
    void describesTheServer() throws SQLException {
        try (Connection connection = endpoint().connect()) {
            ServerInfo server = ServerInfo.of(connection);
            Kind kind = database.kind();
            int version = server.version();
            assertThat(database.value("SELECT VERSION()"))
                    .startsWith(version / 10_000 + "." + version / 100 % 100 + "." + version % 100);
            assertThat(server.mariaDb()).isEqualTo(kind.isMariaDb());
            assertThat(server.identity()).startsWith(kind.isMariaDb() ? "1@" : database.value("SELECT @@server_uuid"));
            assertThat(server.gtids()).isEqualTo(kind.isMariaDb() || kind == Kind.MYSQL);
            assertThat(server.logsCascades()).isEqualTo(kind == Kind.MYSQL);
            assertThat(server.foldsNames()).isFalse();

            try (Statement statement = connection.createStatement()) {
                statement.execute("SET timestamp = 1700000000.25");
            }
            assertThat(ServerInfo.clockNanos(connection)).isEqualTo(1_700_000_000_250_000_000L);
        }
    }

    @Test
    void dumpsTheLogFromItsEnd() throws IOException, SQLException {
        try (Connection connection = endpoint().connect();
                PacketChannel wire = endpoint().openChannel(PATIENCE)) {
            ServerInfo server = ServerInfo.of(connection);
            BinlogEnd before = BinlogEnd.of(connection, server);
            database.run("CREATE DATABASE dumped");
            BinlogEnd after = BinlogEnd.of(connection, server);
            assertThat(after.position()).isGreaterThan(before.position());
            assertThat(after.gtids().equals(before.gtids())).isEqualTo(!server.gtids());

            wire.execute(
                    "SET @master_binlog_checksum = 'NONE', @source_binlog_checksum = 'NONE', @mariadb_slave_capability = 4");
            byte[] file = before.file().getBytes(UTF_8);
            wire.send(ByteBuffer.allocate(11 + file.length)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put((byte) 0x12)
                    .putInt((int) before.position())
                    .putShort((short) 1)
                    .putInt(77)
                    .put(file)
                    .array());
            StringBuilder events = new StringBuilder();
            byte[] packet;
            while ((packet = wire.read())[0] == 0) {
                events.append(new String(packet, UTF_8));
            }
            assertThat(events).containsOnlyOnce("CREATE DATABASE").contains("dumped");
            assertThat(packet[0]).isEqualTo((byte) 0xFE);
        }
    }

    @Test
    void joinsAPacketOfSeveralFrames() throws IOException, SQLException {
        int length = 40 << 20;
        try (PacketChannel wire = endpoint().openChannel(PATIENCE)) {
            byte[] row = TestServers.firstRow(wire, "SELECT CONCAT(REPEAT('a', " + (length - 1) + "), 'z')");
            assertThat(row.length).isEqualTo(9 + length);
            assertThat(row[row.length - 1]).isEqualTo((byte) 'z');
        }
    }

    @Test
    void theServersErrorKeepsItsCodeAndStopsTheTask() throws IOException, SQLException {
        try (PacketChannel wire = endpoint().openChannel(PATIENCE)) {
            assertThatThrownBy(() -> wire.execute("SET nonesuch = 1")).isInstanceOfSatisfying(SQLException.class, e -> {
                assertThat(e.getErrorCode()).isEqualTo(1193);
                assertThat(e.getSQLState()).isEqualTo("HY000");
                assertThat(e.getMessage()).startsWith("Unknown ");
                assertThat(MySqlErrors.isTransient(e)).isFalse();
            });
            wire.execute("DO 1");
        }
    }

    @Test
    void silenceIsAnOutage() throws IOException, SQLException {
        try (PacketChannel wire = endpoint().openChannel(Duration.ofMillis(50));
                Connection connection =
                        endpoint(MySqlEndpoint.QUERY_TIMEOUT, "2000").connect()) {
            assertThatThrownBy(wire::read)
                    .isInstanceOf(SocketTimeoutException.class)
                    .matches(MySqlErrors::isTransient);
            // The SLEEP is the input: a query that outlasts the time-out.
            assertThatThrownBy(() -> ResultRow.value(connection, "SELECT SLEEP(60)"))
                    .matches(MySqlErrors::isTransient);
        }
    }

    @Test
    void anotherThreadCanEndARead() throws Exception {
        for (String mode : List.of("disabled", "preferred")) {
            PacketChannel wire = endpoint(MySqlEndpoint.SSL_MODE, mode).openChannel(Duration.ofDays(1));
            FutureTask<byte[]> read = new FutureTask<>(wire::read);
            Thread reader = new Thread(read);
            reader.start();
            Wait.upTo(PATIENCE)
                    .until(
                            "the read has reached the socket",
                            () -> Stream.of(reader.getStackTrace())
                                    .anyMatch(
                                            frame -> frame.getClassName().equals("java.net.Socket$SocketInputStream")));
            wire.close();
            assertThatThrownBy(read::get).matches(MySqlErrors::isTransient);
        }
    }

    @Test
    void anotherThreadCanEndAQuery() throws Exception {
        for (String mode : List.of("disabled", "preferred")) {
            Connection connection = endpoint(MySqlEndpoint.SSL_MODE, mode).connect();
            String id = ResultRow.value(connection, "SELECT CONNECTION_ID()");
            // The SLEEP is the input: a query that runs until it is aborted.
            FutureTask<String> query = new FutureTask<>(() -> ResultRow.value(connection, "SELECT SLEEP(100)"));
            new Thread(query).start();
            String running = "SELECT 1 FROM information_schema.PROCESSLIST WHERE INFO IS NOT NULL AND ID = " + id;
            Wait.upTo(PATIENCE)
                    .until("the query runs", () -> !database.query(running).isEmpty());
            Jdbc.abort(connection);
            assertThatThrownBy(query::get).matches(MySqlErrors::isTransient);
        }
    }

    @Test
    void aKilledSessionIsAnOutage() throws SQLException {
        try (Connection connection = endpoint().connect()) {
            database.run("KILL " + ResultRow.value(connection, "SELECT CONNECTION_ID()"));
            // The SLEEP is the input: a query that runs until the KILL takes effect.
            assertThatThrownBy(() -> ResultRow.value(connection, "SELECT SLEEP(60)"))
                    .matches(MySqlErrors::isTransient);
            assertThatThrownBy(() -> ResultRow.value(connection, "SELECT 1")).matches(MySqlErrors::isTransient);
            assertThatThrownBy(() -> ServerInfo.of(connection)).matches(MySqlErrors::isTransient);
        }
    }

    @Test
    void aCrashIsAnOutage() throws IOException, SQLException {
        try (Connection connection = endpoint().connect();
                PacketChannel wire = endpoint().openChannel(PATIENCE)) {
            database.kill();
            assertThatThrownBy(wire::read).matches(MySqlErrors::isTransient);
            assertThatThrownBy(() -> ServerInfo.clockNanos(connection)).matches(MySqlErrors::isTransient);
            Refusals.assertOutage(endpoint(), MySqlEndpoint.HOSTNAME, "that the server is up");
        } finally {
            database.restart();
        }
    }

    private MySqlEndpoint endpoint(String... settings) {
        return TestServers.endpoint(database, settings);
    }
}
