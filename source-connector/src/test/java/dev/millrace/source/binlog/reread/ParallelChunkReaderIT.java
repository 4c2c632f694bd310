package dev.millrace.source.binlog.reread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.core.ParsedSettings;
import dev.millrace.source.binlog.change.CommitBarrier;
import dev.millrace.source.binlog.change.ReadRequest;
import dev.millrace.source.binlog.change.TaskMessage.ChunkExtent;
import dev.millrace.source.binlog.change.TaskMessage.Rows;
import dev.millrace.source.binlog.protocol.BinlogPoint;
import dev.millrace.source.binlog.reread.ChunkSplitter.Split;
import dev.millrace.source.mysql.connection.BinlogEnd;
import dev.millrace.source.mysql.connection.Jdbc;
import dev.millrace.source.mysql.connection.TestServers;
import dev.millrace.source.mysql.table.CapturedTable;
import dev.millrace.source.mysql.table.ColumnSettings;
import dev.millrace.source.mysql.table.ReadSession;
import dev.millrace.testbed.Database;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The barrier is exact on MariaDB. On MySQL it is given no GTIDs, so each range is read twice. */
class ParallelChunkReaderIT {
    private static final int ROWS = 600;
    /** A few rows are so large that they end a range early. */
    private static final String TABLE = """
            CREATE DATABASE d; USE d;
            CREATE TABLE t (a VARCHAR(9) NOT NULL, b INT NOT NULL, body LONGTEXT, UNIQUE (a, b DESC));
            INSERT INTO t WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 600)
            SELECT ELT(1 + i % 3, 'ä', 'B', 'c'), i, REPEAT('x', IF(i BETWEEN 300 AND 308, 1500000, 9)) FROM n""";

    private Database database;
    private ReadSession session;
    private CapturedTable table;
    private CommitBarrier barrier;

    @ParameterizedTest
    @MethodSource("dev.millrace.source.mysql.connection.TestServers#kinds")
    void splitChunksGiveEachRowOnceAndInOrder(Database.Kind kind) throws Exception {
        try (Database started = Database.start(kind)) {
            database = started;
            database.run(TABLE);
            try (ReadSession first = newSession()) {
                session = first;
                table = session.describe(id -> id.db().equals("d")).iterator().next();
                BinlogEnd end = BinlogEnd.of(session.connection(), session.server());
                barrier = new CommitBarrier(session.server(), null, BinlogPoint.of(end));
                check();
            }
        }
    }

    private void check() throws Exception {
        List<String> whole = keys(pass(() -> new Split(1, ROWS, ROWS)));
        assertThat(whole).hasSize(ROWS).doesNotHaveDuplicates();

        List<Rows> even = pass(() -> new Split(3, 20, 25));
        assertThat(even.get(0).rows()).hasSize(60);
        assertThat(keys(even)).isEqualTo(whole);

        // A range that is longer than its limit stands for one into which rows were inserted meanwhile.
        Random random = new Random(1);
        assertThat(keys(pass(() -> new Split(1 + random.nextInt(4), 1 + random.nextInt(40), 1 + random.nextInt(60)))))
                .isEqualTo(whole);

        if (!barrier.isExact()) {
            try (Connection writer = database.connect()) {
                Jdbc.run(writer, "BEGIN", "UPDATE d.t SET body = '' WHERE a = 'ä' AND b = 510");
                assertThat(pass(() -> new Split(3, 20, 25)).get(0).unsettled())
                        .map(Object::toString)
                        .containsExactly("{\"a\":\"ä\",\"b\":510}");
            }
        }

        database.run("ALTER USER " + Database.USER + " WITH MAX_USER_CONNECTIONS 1");
        assertThat(keys(pass(() -> new Split(3, 100, 125)))).isEqualTo(whole);
    }

    private List<Rows> pass(Supplier<Split> splits) throws Exception {
        List<Rows> chunks = new ArrayList<>();
        try (ParallelChunkReader reader =
                new ParallelChunkReader(new RereadQuery(session), this::newSession, new ChunkSplitter(4, ROWS))) {
            for (ChunkExtent extent = new ChunkExtent(null, false, -1); !extent.last(); ) {
                assertThat(chunks).hasSizeLessThan(ROWS);
                Rows chunk = reader.read(new ReadRequest.OfChunk(table, barrier, extent.cursor(), ROWS), splits.get());
                chunks.add(chunk);
                extent = (ChunkExtent) chunk.extent();
            }
        }
        return chunks;
    }

    private static List<String> keys(List<Rows> chunks) {
        return chunks.stream()
                .flatMap(chunk -> chunk.rows().stream())
                .map(row -> String.valueOf(row.key()))
                .toList();
    }

    private ReadSession newSession() {
        ConfigDef definition = new ConfigDef();
        ColumnSettings.define(definition);
        ColumnSettings columns = ColumnSettings.from(new ParsedSettings(definition, Map.of()), "p");
        return new ReadSession(TestServers.endpoint(database), columns, false);
    }
}
