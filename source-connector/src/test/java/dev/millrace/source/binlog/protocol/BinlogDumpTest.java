package dev.millrace.source.binlog.protocol;

import static dev.millrace.source.binlog.protocol.Script.PAYLOAD;
import static dev.millrace.source.binlog.protocol.Script.ROWS;
import static dev.millrace.source.binlog.protocol.Script.XID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BinlogDumpTest {
    private static final long FOUR_GIB = 1L << 32;

    private final Random random = new Random(3);

    @Test
    void everyEventComesOutWithItsBodyAndItsPlace() throws IOException, SQLException {
        for (int round = 0; round < 300; round++) {
            Script log = new Script();
            List<String> written = new ArrayList<>();
            for (int file = 1; file <= 3; file++) {
                log.file("log." + file, file == 1 ? random.nextLong(200, FOUR_GIB) : 4, random.nextBoolean());
                for (int i = 0; i < 20; i++) {
                    writeAtRandom(log, written);
                }
            }
            List<String> read = new ArrayList<>();
            try (BinlogDump dump = log.dump()) {
                for (BinlogEvent event = dump.next(); event != null; event = dump.next()) {
                    if (event.code() == ROWS) {
                        read.add(describe(dump.start(), dump.end(), Script.body(event)));
                    }
                }
            }
            assertThat(read).isEqualTo(written);
        }
    }

    @Test
    void anEventMayEndAtExactlyFourGibibytes() throws IOException, SQLException {
        Script log = new Script().file("log.1", FOUR_GIB - 31, true).add(XID, new byte[8]);
        BinlogDump dump = log.add(ROWS, new byte[7]).dump();
        next(dump, ROWS);
        assertThat(dump.start().offset()).isEqualTo(FOUR_GIB);
    }

    @Test
    void aPointPastFourGibibytesIsReachedBySkipping() throws IOException, SQLException {
        Script log = new Script().file("log.1", 4, true).add(XID, new byte[8]);
        log.skip(FOUR_GIB - 100).add(PAYLOAD, Script.compressed(List.of(bytes(200))));
        BinlogPoint wanted = log.end();
        log.skip(0).add(ROWS, new byte[7]);

        BinlogDump dump = log.dump(wanted);
        assertThat(dump.next().type()).isEqualTo(EventType.HEARTBEAT);
        assertThat(dump.next().code()).isEqualTo(ROWS);
        assertThat(dump.start()).isEqualTo(wanted);
        assertThat(dump.fileCreated()).isEqualTo(1_700_000_000);

        BinlogDump astray = log.dump(new BinlogPoint("log.1", wanted.offset() + 1));
        assertThatThrownBy(astray::next).matches(e -> BinlogDump.isPositionLost((Exception) e));
    }

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 1, 4, 5})
    void anEventMayEndAnywhereAroundTheEndOfAFrame(int overhang) throws IOException, SQLException {
        int length = 0xFFFFFF - EventFramer.BODY_AT - 4 + overhang;
        byte[] rows = bytes(length);
        // Noise does not shrink, so its compressed form is longer by a constant.
        int overhead = Script.compressed(List.of(Arrays.copyOf(rows, length - 1000))).length - (length - 1000);
        byte[] inner = Arrays.copyOf(rows, length - overhead);
        Script log = new Script().file("log.1", 4, true).add(ROWS, rows);
        BinlogDump dump = log.add(PAYLOAD, Script.compressed(List.of(inner)))
                .add(XID, new byte[1])
                .dump();

        assertThat(Arrays.mismatch(Script.body(next(dump, ROWS)), rows)).isEqualTo(-1);
        assertThat(Arrays.mismatch(Script.body(dump.next()), inner)).isEqualTo(-1);
        assertThat(dump.next().length()).isEqualTo(8);
        assertThat(dump.next().length()).isEqualTo(1);
        assertThat(dump.end()).isEqualTo(log.end());
    }

    /** Otherwise the transaction would sit in the outbox until the next heartbeat. */
    @Test
    void nothingIsAtHandAfterTheLastEventOfACompressedTransaction() throws IOException, SQLException {
        Script log = new Script().file("log.1", 4, true).add(PAYLOAD, Script.compressed(List.of(bytes(9))));
        BinlogDump dump = log.add(ROWS, bytes(1 << 20)).dump(); // Too long to have been received whole.
        next(dump, ROWS);
        assertThat(dump.hasBuffered()).isTrue();
        next(dump, XID);
        assertThat(dump.hasBuffered()).isFalse();
    }

    static BinlogEvent next(BinlogDump dump, int code) throws IOException, SQLException {
        BinlogEvent event;
        do {
            event = dump.next();
        } while (event.code() != code);
        return event;
    }

    private void writeAtRandom(Script log, List<String> written) {
        BinlogPoint start = log.end();
        List<byte[]> rows = List.of(bytes(random.nextInt(1 << random.nextInt(15))));
        switch (random.nextInt(4)) {
            case 0 -> log.add(ROWS, rows.get(0));
            case 1 -> log.add(ROWS, rows.get(0), false);
            case 2 -> {
                rows = List.of(rows.get(0), bytes(random.nextInt(50)));
                log.add(PAYLOAD, Script.compressed(rows));
            }
            default -> {
                rows = List.of();
                log.skip(random.nextLong(FOUR_GIB));
            }
        }
        rows.forEach(body -> written.add(describe(start, log.end(), body)));
    }

    private static String describe(BinlogPoint start, BinlogPoint end, byte[] body) {
        return start + " " + end + " " + Arrays.hashCode(body);
    }

    private byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }
}
