package dev.millrace.source.mysql.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ParsedSettings;
import dev.millrace.source.binlog.protocol.BinlogDump;
import dev.millrace.source.binlog.protocol.BinlogEvent;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.protocol.BinlogPosition;
import dev.millrace.source.mysql.column.ValueWriter;
import dev.millrace.source.mysql.connection.BinlogEnd;
import dev.millrace.source.mysql.connection.MySqlEndpoint;
import dev.millrace.source.mysql.connection.ResultRow;
import dev.millrace.source.mysql.connection.ServerInfo;
import dev.millrace.source.mysql.connection.TableId;
import dev.millrace.source.mysql.connection.TestServers;
import dev.millrace.testbed.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/** A real server, written to as root and read with the connector's three grants. */
final class Rig implements AutoCloseable {
    static final String DB = "d";
    static final long PLENTY = 1 << 30;

    final Database database;
    final Connection connection;
    final ServerInfo server;
    private final MySqlEndpoint endpoint;
    private final Map<List<String>, TableCatalog> catalogs = new HashMap<>();

    Rig(Database.Kind kind) throws SQLException {
        database = Database.start(
                kind,
                "--default-time-zone=+08:00",
                "--max-allowed-packet=64M",
                "--sync-binlog=0",
                "--innodb-flush-log-at-trx-commit=0",
                "--character-set-server=utf8mb4");
        database.run("CREATE DATABASE " + DB);
        endpoint = TestServers.endpoint(database);
        connection = endpoint.connect();
        server = ServerInfo.of(connection);
    }

    /** Takes pairs of setting and value. */
    static ColumnSettings shaping(String... settings) {
        Map<String, String> given = new HashMap<>();
        for (int i = 0; i < settings.length; i += 2) {
            given.put(settings[i], settings[i + 1]);
        }
        ConfigDef definition = new ConfigDef();
        ColumnSettings.define(definition);
        return ColumnSettings.from(new ParsedSettings(definition, given).throwIfAny(), "p");
    }

    static String text(byte @Nullable [] json) {
        return json == null ? null : new String(json, UTF_8);
    }

    static List<String> rows(List<RowImage> images) {
        return images.stream().map(image -> text(image.json())).toList();
    }

    /** Each image's key and row, to be compared byte for byte. */
    static List<String> whole(List<RowImage> images) {
        return images.stream().map(Rig::whole).toList();
    }

    static String whole(@Nullable RowImage image) {
        return image == null ? "-" : image.key() + " " + text(image.json());
    }

    boolean isMySql(int atLeast) {
        return !server.mariaDb() && server.version() >= atLeast;
    }

    /** Runs a script in a lax session, and gives the rows of its last statement. */
    List<List<String>> run(String script) {
        return database.query("USE " + DB + "; SET sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00'; " + script);
    }

    /** The sum of the reading session's counters that match a pattern. */
    long status(String like) throws SQLException {
        return ResultRow.all(connection, "SHOW SESSION STATUS LIKE '" + like + "'").stream()
                .mapToLong(counter -> counter.number("Value"))
                .sum();
    }

    TableCatalog catalog(String... settings) {
        return catalogs.computeIfAbsent(List.of(settings), unused -> new TableCatalog(shaping(settings), server));
    }

    CapturedTable table(String name, String... settings) throws SQLException {
        TableId id = new TableId(DB, name);
        return catalog(settings).describe(connection, List.of(id)).get(id);
    }

    RowReader reader(String... settings) {
        return new RowReader(connection, catalog(settings));
    }

    List<RowImage> read(CapturedTable table, int pageRows, String... settings) throws Exception {
        assertThat(table.problem()).isNull();
        RowReader reader = reader(settings);
        List<RowImage> rows = new ArrayList<>();
        Chunk chunk = new Chunk(List.of(), null, false);
        for (int pages = 0; !chunk.last(); pages++) {
            assertThat(pages).as("pages").isLessThan(10_000);
            chunk = reader.next(table, chunk.cursor(), null, pageRows, PLENTY);
            rows.addAll(chunk.rows());
        }
        return rows;
    }

    /** The rows events that a script causes. */
    List<Logged> events(String script) throws Exception {
        BinlogPosition start = BinlogPosition.at(BinlogPoint.of(BinlogEnd.of(connection, server)));
        run(script);
        List<Logged> events = new ArrayList<>();
        byte[] map = null;
        try (BinlogDump dump = BinlogDump.toTheEnd(endpoint.openChannel(Duration.ofMinutes(2)), start)) {
            for (BinlogEvent event = dump.next(); event != null; event = dump.next()) {
                switch (event.type()) {
                    case TABLE_MAP ->
                        map = Arrays.copyOfRange(event.data(), event.offset(), event.offset() + event.length());
                    case INSERT_ROWS, UPDATE_ROWS, DELETE_ROWS ->
                        events.add(new Logged(
                                map, new RowsEvent(event.code(), event.data(), event.offset(), event.length())));
                    default -> {}
                }
            }
        }
        return events;
    }

    List<Pair> changes(CapturedTable table, String script) throws Exception {
        List<Pair> changes = new ArrayList<>();
        ValueWriter out = new ValueWriter();
        for (Logged event : events(script)) {
            table.decoder(event.map())
                    .orElseThrow(() -> new AssertionError(event.map().storages() + " does not fit " + table.schema()))
                    .decode(event.rows(), out, (before, after) -> changes.add(new Pair(before, after)));
        }
        return changes;
    }

    /** Fills an empty table, checks that the binlog and a read give the same bytes, and gives the rows as read. */
    List<RowImage> bothWays(String name, String inserts, String... settings) throws Exception {
        CapturedTable table = table(name, settings);
        assertThat(table.problem()).isNull();
        List<RowImage> logged =
                changes(table, inserts).stream().map(Pair::after).toList();
        List<RowImage> read = read(table, 1000, settings);
        assertSame(logged, read);
        return read;
    }

    /** In any order. Reports where the first two texts differ, since they can be long. */
    static void assertSame(List<RowImage> actual, List<RowImage> expected) {
        assertThat(actual.size()).as("rows").isEqualTo(expected.size());
        Iterator<String> others = whole(expected).stream().sorted().iterator();
        whole(actual).stream().sorted().forEach(one -> {
            String other = others.next();
            int from = Math.max(0, Arrays.mismatch(one.toCharArray(), other.toCharArray()) - 80);
            assertThat(excerpt(one, from)).isEqualTo(excerpt(other, from));
        });
    }

    private static String excerpt(String text, int from) {
        return text.substring(from, Math.min(text.length(), from + 200));
    }

    @Override
    public void close() throws SQLException {
        try (database) {
            connection.close();
        }
    }

    record Logged(byte[] mapBody, RowsEvent rows) {
        TableMap map() {
            return TableMap.parse(mapBody, 0, mapBody.length);
        }
    }

    record Pair(RowImage before, RowImage after) {
        @Override
        public String toString() {
            return whole(before) + " > " + whole(after);
        }
    }
}
