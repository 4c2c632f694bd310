package dev.millrace.source.binlog.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.source.mysql.connection.BinlogEnd;
import dev.millrace.source.mysql.connection.PacketChannel;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TestServers;
import dev.millrace.testbed.Database;
import dev.millrace.testbed.Database.Kind;
import dev.millrace.testbed.Wait;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds what is read from a dump against what the server itself says of its log. */
@ParameterizedClass
@MethodSource("servers")
record BinlogDumpIT(Database database) {
    private static final String STRANGER = "ffffffff-71ca-11e1-9e33-c80aa9429562";

    static Stream<Database> servers() {
        return TestServers.kinds()
                .map(kind -> Database.start(
                        kind,
                        "--loose-gtid-mode=ON",
                        "--loose-enforce-gtid-consistency=ON",
                        "--max-allowed-packet=128M"));
    }

    @BeforeEach
    void createTable() {
        database.run("""
                DROP DATABASE IF EXISTS d; CREATE DATABASE d; FLUSH BINARY LOGS;
                CREATE TABLE d.t (id INT AUTO_INCREMENT PRIMARY KEY, v LONGBLOB)
                """);
    }

    @Test
    void transactionsLieWhereTheServerListsThemAcrossFilesAndChecksumMethods() throws IOException, SQLException {
        BinlogPoint from = end().point();
        database.run("""
                INSERT INTO d.t (v) VALUES ('a'); BEGIN; UPDATE d.t SET v = 'b'; DELETE FROM d.t; COMMIT;
                SET GLOBAL binlog_checksum = NONE; INSERT INTO d.t (v) VALUES ('c'); ALTER TABLE d.t COMMENT 'x';
                SET GLOBAL binlog_checksum = CRC32; INSERT INTO d.t (v) VALUES ('d');
                XA START 'x'; DELETE FROM d.t; XA END 'x'; XA PREPARE 'x'; XA COMMIT 'x'
                """);
        List<Seen> seen = read(BinlogPosition.at(from));
        List<BinlogPoint> starts = listedStarts(from);
        assertThat(starts).hasSize(7);
        assertThat(seen.stream().filter(Seen::begins).map(Seen::start)).isEqualTo(starts);
        assertThat(seen.get(seen.size() - 1).end).isEqualTo(end().point());
        for (int i = 1; i < seen.size(); i++) {
            if (seen.get(i).begins()) {
                assertThat(seen.get(i - 1).end).isEqualTo(seen.get(i).start);
            }
        }
        for (int i = 0; i < starts.size(); i++) {
            assertThat(read(BinlogPosition.at(starts.get(i))).stream()
                            .filter(Seen::begins)
                            .map(Seen::start))
                    .isEqualTo(starts.subList(i, starts.size()));
        }
        assertThat(of(seen, EventType.XA_PREPARE).map(QueryEvent::xid)).containsExactly("78,,1");
    }

    @Test
    void gtidsAddUpToTheServersAndEachSumResumesAfterItself() throws IOException, SQLException {
        BinlogPosition from = end();
        for (String next : unusualGtids()) {
            database.run("INSERT INTO d.t (v) VALUES ('own'); SET " + next + "; INSERT INTO d.t (v) VALUES ('other')");
        }
        database.run("FLUSH BINARY LOGS; INSERT INTO d.t (v) VALUES ('last')");
        List<Seen> all = read(from).stream().filter(Seen::begins).toList();
        assertThat(all).hasSize(2 * unusualGtids().size() + 1);
        Gtids sum = from.gtids();
        try (Connection connection = TestServers.endpoint(database).connect()) {
            for (int i = 0; i < all.size(); i++) {
                List<Seen> rest = read(BinlogPosition.at(BinlogPoint.NONE).withGtids(sum));
                assertThat(rest.stream().filter(Seen::begins).map(Seen::start))
                        .isEqualTo(all.stream().skip(i).map(Seen::start).toList());
                TransactionStart start = TransactionStart.of(all.get(i).event);
                assertThat(start.millis() / 1000 - all.get(i).event.seconds()).isBetween(0L, 600L);
                List<Gtids> beforeFiles = of(rest, EventType.PREVIOUS_GTIDS)
                        .map(TransactionStart::previousGtids)
                        .toList();
                if (i == all.size() - 1 && !database.kind().isMariaDb()) {
                    assertThat(beforeFiles).containsExactly(sum);
                }
                sum = sum.with(start.gtid());
                assertThat(sum.areOn(connection)).isTrue();
            }
            assertThat(sum).isEqualTo(end().gtids());
            assertThat(withTheNextToCome(sum).areOn(connection)).isFalse();
        }
    }

    @Test
    void anEventOfSeveralFramesIsWhole() throws IOException, SQLException {
        BinlogPosition from = end();
        database.run("INSERT INTO d.t (v) VALUES (CONCAT(REPEAT('a', 40 << 20), 'end'))");
        assertThat(of(read(from), EventType.INSERT_ROWS)).singleElement().satisfies(rows -> {
            assertThat(rows.length()).isBetween(40 << 20, (40 << 20) + 50);
            assertThat(new String(rows.data(), rows.offset() + rows.length() - 4, 4, ISO_8859_1))
                    .isEqualTo("aend");
        });
    }

    @Test
    void compressedEventsReadAsPlainOnes() throws IOException, SQLException {
        String script = """
                INSERT INTO d.t VALUES (1, REPEAT('ab', 5000)), (2, 'short'); UPDATE d.t SET v = REPEAT('c', 999);
                DELETE FROM d.t; DROP TABLE IF EXISTS d.none /* %s */
                """.formatted("x".repeat(300));
        BinlogPosition from = end();
        database.run(script);
        List<String> plain = changes(from);
        long plainLength = end().point().offset() - from.point().offset();

        from = end();
        runCompressed(script);
        assertThat(changes(from)).hasSizeGreaterThan(3).isEqualTo(plain);
        if (database.kind() != Kind.MYSQL_5_7) {
            assertThat(end().point().offset() - from.point().offset()).isLessThan(plainLength / 4);
        }
    }

    @Test
    void aCompressedTransactionOfSeveralFramesIsRead() throws IOException, SQLException {
        BinlogPosition from = end();
        String digits =
                "(SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION SELECT 4 UNION SELECT 5 UNION SELECT 6 UNION SELECT 7)";
        runCompressed(
                "INSERT INTO d.t (v) SELECT CONCAT('<row>', RANDOM_BYTES(1024), RANDOM_BYTES(1024)) FROM %1$s a, %1$s b, %1$s c, %1$s d, %1$s e"
                        .formatted(digits));
        assertThat(end().point().offset() - from.point().offset()).isGreaterThan(32 << 20);
        List<Seen> seen = read(from);
        assertThat(of(seen, EventType.INSERT_ROWS)
                        .mapToInt(rows -> text(rows).split("<row>", -1).length - 1)
                        .sum())
                .isEqualTo(7 * 7 * 7 * 7 * 7);
        assertThat(seen.get(seen.size() - 1)).matches(last -> last.event.type() == EventType.XID);
        assertThat(seen.get(seen.size() - 1).end).isEqualTo(end().point());

        try (BinlogDump dump = BinlogDump.following(wire(), from, 1_234, this::wire)) {
            BinlogDumpTest.next(dump, Script.XID);
            assertThat(dump.end()).isEqualTo(end().point());
        }
    }

    @Test
    void aStatementComesWithItsSession() throws IOException, SQLException {
        BinlogPosition from = end();
        database.run("""
                USE d; SET sql_mode = 'ANSI_QUOTES', auto_increment_increment = 3; SET NAMES utf8 COLLATE utf8_bin;
                TRUNCATE "t"
                """);
        QueryEvent query =
                of(read(from), EventType.QUERY).map(QueryEvent::of).findFirst().orElseThrow();
        assertThat(query.db()).isEqualTo("d");
        assertThat(query.sqlMode()).isEqualTo(4);
        assertThat(query.collation()).isEqualTo(83);
        assertThat(ISO_8859_1.decode(query.text()).toString()).isEqualTo("TRUNCATE \"t\"");
    }

    @Test
    void readersThatFollowGetHeartbeatsAndEvictNoOther() throws IOException, SQLException {
        BinlogPosition from = end();
        try (BinlogDump one = BinlogDump.following(wire(), from, 0xFFFF_FFFEL, this::wire);
                BinlogDump other = BinlogDump.following(wire(), from, 1_234, this::wire)) {
            assertThat(BinlogDump.fileCreated(wire(), from.point())).isPositive();
            database.run("INSERT INTO d.t (v) VALUES ('new')");
            for (BinlogDump dump : List.of(one, other)) {
                BinlogDumpTest.next(dump, Script.XID);
                BinlogDumpTest.next(dump, 27);
                assertThat(dump.end()).isEqualTo(end().point());
                assertThat(dump.fileCreated()).isEqualTo(BinlogDump.fileCreated(wire(), from.point()));
            }
        }
    }

    @Test
    void aPositionThatTheServerCannotServeIsLost() throws SQLException {
        BinlogPosition old = end();
        database.run("INSERT INTO d.t (v) VALUES ('purged'); FLUSH BINARY LOGS");
        BinlogPosition now = end();
        Wait.upTo(TestServers.PATIENCE)
                .until(
                        "the old file is gone",
                        () -> database.value(
                                        "PURGE BINARY LOGS TO '" + now.point().file() + "'; SHOW BINARY LOGS")
                                .equals(now.point().file()));
        for (BinlogPosition lost : List.of(
                old,
                old.withGtids(null),
                BinlogPosition.at(new BinlogPoint(now.point().file(), 1 << 30)),
                now.withGtids(withTheNextToCome(now.gtids())))) {
            assertThatThrownBy(() -> read(lost)).as("%s", lost).matches(e -> BinlogDump.isPositionLost((Exception) e));
        }
    }

    private List<String> unusualGtids() {
        if (database.kind().isMariaDb()) {
            return List.of(
                    "gtid_domain_id = 4294967295", "server_id = 7", "gtid_domain_id = 2, gtid_seq_no = 5000000000");
        }
        boolean hasTags = database.kind() == Kind.MYSQL || database.kind() == Kind.MYSQL_8_4;
        return Stream.of(
                        STRANGER + ":9",
                        STRANGER + ":5000000000",
                        STRANGER + ":tag_1:300",
                        "AUTOMATIC:" + "z".repeat(32))
                .limit(hasTags ? 4 : 2)
                .map(gtid -> "gtid_next = '" + gtid + "'")
                .toList();
    }

    private Gtids withTheNextToCome(Gtids set) {
        boolean mariaDb = database.kind().isMariaDb();
        return set.with(new Gtid(mariaDb ? "0-1" : database.value("SELECT @@server_uuid"), 1_000_000, mariaDb));
    }

    private void runCompressed(String script) {
        if (database.kind().isMariaDb()) {
            database.run("SET GLOBAL log_bin_compress = ON; " + script + "; SET GLOBAL log_bin_compress = OFF");
        } else {
            database.run("/*!80020 SET binlog_transaction_compression = ON */; " + script);
        }
    }

    private List<String> changes(BinlogPosition from) throws IOException, SQLException {
        List<String> changes = new ArrayList<>();
        for (Seen seen : read(from)) {
            switch (seen.event.type()) {
                case INSERT_ROWS, UPDATE_ROWS, DELETE_ROWS -> changes.add(seen.event.code() + text(seen.event));
                case QUERY ->
                    changes.add(
                            ISO_8859_1.decode(QueryEvent.of(seen.event).text()).toString());
                default -> {}
            }
        }
        return changes;
    }

    private List<BinlogPoint> listedStarts(BinlogPoint from) {
        return database.query("SHOW BINARY LOGS").stream()
                .filter(file -> file.get(0).compareTo(from.file()) >= 0)
                .flatMap(file -> database.query("SHOW BINLOG EVENTS IN '" + file.get(0) + "'").stream())
                .filter(event -> event.get(2).equals("Gtid"))
                .map(event -> new BinlogPoint(event.get(0), Long.parseLong(event.get(1))))
                .filter(point -> !from.isAfter(point))
                .toList();
    }

    private BinlogPosition end() throws SQLException {
        try (Connection connection = TestServers.endpoint(database).connect()) {
            BinlogEnd end = BinlogEnd.of(connection, ServerInfo.of(connection));
            return BinlogPosition.at(BinlogPoint.of(end))
                    .withGtids(Gtids.parse(end.gtids(), database.kind().isMariaDb()));
        }
    }

    private List<Seen> read(BinlogPosition from) throws IOException, SQLException {
        List<Seen> seen = new ArrayList<>();
        try (BinlogDump dump = BinlogDump.toTheEnd(wire(), from)) {
            for (BinlogEvent event = dump.next(); event != null; event = dump.next()) {
                assertThat(event.type()).as("type %d", event.code()).isNotEqualTo(EventType.UNKNOWN);
                seen.add(new Seen(event, dump.start(), dump.end()));
            }
        }
        return seen;
    }

    private PacketChannel wire() throws IOException, SQLException {
        return TestServers.endpoint(database).openChannel(TestServers.PATIENCE);
    }

    private static Stream<BinlogEvent> of(List<Seen> seen, EventType type) {
        return seen.stream().map(Seen::event).filter(event -> event.type() == type);
    }

    private static String text(BinlogEvent event) {
        return ISO_8859_1.decode(event.body()).toString();
    }

    private record Seen(BinlogEvent event, BinlogPoint start, BinlogPoint end) {
        boolean begins() {
            return event.type().name().endsWith("GTID");
        }
    }
}
