package dev.millrace.source.binlog.protocol;

import static dev.millrace.source.binlog.protocol.Script.PAYLOAD;
import static dev.millrace.source.binlog.protocol.Script.ROWS;
import static dev.millrace.source.binlog.protocol.Script.XID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import dev.millrace.source.mysql.connection.MySqlErrors;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;

class DamageTest {
    private static final String UUID = "3e11fa4771ca11e19e33c80aa9429562";
    private static final String QUERY_FIELDS = "0100000000000000" + "01" + "0000" + "1a00" + "0000000000"
            + "010400000000000000" + "0603737464" + "04ff00ff00ff00" + "6400";
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final Random random = new Random(5);

    @Test
    void withChecksumsEveryChangedBitAndEveryCutIsFoundWhereItIs() throws IOException {
        for (Map.Entry<Integer, byte[]> sample : samples().entrySet()) {
            Script log = new Script().file("log.7", 1_000, true).add(sample.getKey(), sample.getValue());
            byte[] sound = log.packets.get(2);
            for (int bit = 0; bit < 8 * sound.length; bit++) {
                byte[] damaged = sound.clone();
                damaged[bit / 8] ^= (byte) (1 << bit % 8);
                log.packets.set(2, damaged);
                assertDamagedAt(log, "log.7:1000");
                log.packets.set(2, Arrays.copyOf(sound, bit / 8));
                assertDamagedAt(log, "log.7:1000");
            }
        }
    }

    @Test
    void aFormatDescriptionIsCheckedToo() {
        Script log = new Script().file("log.7", 4, true);
        log.packets.get(1)[1]++;
        assertDamagedAt(log, "log.7:4");
    }

    @Test
    void withoutChecksumsDamageGivesAClearErrorOrAnEventAndClaimsLittleMemory() throws IOException, SQLException {
        for (Map.Entry<Integer, byte[]> sample : samples().entrySet()) {
            readAll(new Script().file("log.7", 4, false).add(sample.getKey(), sample.getValue()));
            int refused = 0;
            for (int round = 0; round < 1_000; round++) {
                Script log = new Script().file("log.7", 4, false).add(sample.getKey(), damage(sample.getValue()));
                long allocated = THREADS.getCurrentThreadAllocatedBytes();
                try {
                    readAll(log);
                } catch (IllegalArgumentException e) {
                    assertThat(e.getMessage()).containsPattern("\\b(its?|GTID) ");
                    refused++;
                }
                assertThat(THREADS.getCurrentThreadAllocatedBytes() - allocated).isLessThan(4 << 20);
            }
            assertThat(refused).as("type %d", sample.getKey()).isPositive();
        }
    }

    @Test
    void aStreamedTransactionThatIsDamagedInTheLogGivesNoRow() throws IOException, SQLException {
        Script log = new Script().file("log.7", 1_000, true).add(PAYLOAD, Script.compressed(rowsOverOneFrame()));
        byte[] sound = log.packets.get(2);
        List<UnaryOperator<byte[]>> damages = List.of(
                packet -> flipped(packet, packet.length / 2),
                packet -> flipped(packet, packet.length - 1),
                packet -> flipped(packet, 12), // The stated size.
                packet -> Arrays.copyOf(packet, packet.length - 1),
                packet -> Arrays.copyOf(packet, packet.length - 1_000),
                packet -> Arrays.copyOf(packet, packet.length + 1));
        for (UnaryOperator<byte[]> damage : damages) {
            log.packets.set(2, damage.apply(sound));
            try (BinlogDump dump = log.follow(log)) {
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> BinlogDumpTest.next(dump, ROWS))
                        .withMessageStartingWith("the event at log.7:1000 is damaged: it");
            }
        }
    }

    @Test
    void aStreamedTransactionThatIsDamagedOnTheWayGivesOnlySoundRowsAndIsFetchedAgain()
            throws IOException, SQLException {
        List<byte[]> rows = rowsOverOneFrame();
        byte[] body = Script.compressed(rows);
        Script log = new Script().file("log.7", 1_000, true).add(PAYLOAD, body);
        Script arriving = new Script().file("log.7", 1_000, true).add(PAYLOAD, body);
        arriving.packets.set(2, flipped(log.packets.get(2), (7 << 20) / 2));
        try (BinlogDump dump = arriving.follow(log)) {
            for (byte[] row : rows.subList(0, 3)) {
                assertThat(Script.body(BinlogDumpTest.next(dump, ROWS))).isEqualTo(row);
            }
            assertThatIOException().isThrownBy(dump::next).matches(MySqlErrors::isTransient);
        }
        try (BinlogDump dump = log.follow(log)) {
            BinlogDumpTest.next(dump, XID);
            assertThat(dump.end()).isEqualTo(log.end());
        }
    }

    private List<byte[]> rowsOverOneFrame() {
        List<byte[]> rows = new ArrayList<>();
        for (int i = 0; i < 17; i++) {
            rows.add(new byte[1 << 20]);
            random.nextBytes(rows.get(i));
        }
        return rows;
    }

    private static void assertDamagedAt(Script log, String point) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> readAll(log))
                .withMessageStartingWith("the event at " + point + " is damaged: it");
    }

    private static void readAll(Script log) throws IOException, SQLException {
        try (BinlogDump dump = log.dump()) {
            for (BinlogEvent event = dump.next(); event != null; event = dump.next()) {
                switch (event.type()) {
                    case QUERY -> QueryEvent.of(event);
                    case XA_PREPARE -> QueryEvent.xid(event);
                    case GTID, TAGGED_GTID, MARIADB_GTID -> TransactionStart.of(event);
                    case PREVIOUS_GTIDS -> TransactionStart.previousGtids(event);
                    case INSERT_ROWS, UPDATE_ROWS -> event.checkedForeignKeys();
                    default -> {}
                }
            }
        }
    }

    private byte[] damage(byte[] body) {
        byte[] damaged = Arrays.copyOf(body, random.nextBoolean() ? body.length : 1 + random.nextInt(body.length + 4));
        for (int i = random.nextInt(4); i > 0; i--) {
            damaged[random.nextInt(damaged.length)] =
                    (byte) (random.nextBoolean() ? random.nextInt() : -random.nextInt(4));
        }
        return damaged;
    }

    private static byte[] flipped(byte[] packet, int at) {
        byte[] damaged = packet.clone();
        damaged[at] ^= 1;
        return damaged;
    }

    /** A sound body for each type of event that this package looks into. */
    private static Map<Integer, byte[]> samples() throws IOException {
        Map<Integer, byte[]> samples = new TreeMap<>();
        samples.put(2, hex(QUERY_FIELDS + "424547494e"));
        samples.put(4, hex("0400000000000000" + "6c6f672e38"));
        samples.put(ROWS, hex("010000000000" + "0100" + "0200" + "01ff" + "0007000000"));
        samples.put(33, hex("01" + UUID + "0700000000000000" + "02" + "00".repeat(16) + "01020304050600"));
        samples.put(35, ((MySqlGtids) Gtids.parse("3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5:9:tag:3")).encode());
        samples.put(38, hex("00" + "01000000" + "02000000" + "01000000" + "616263"));
        samples.put(PAYLOAD, Script.compressed(List.of(new byte[300], new byte[20])));
        samples.put(42, hex("024000" + "0000" + "02" + "0a".repeat(16) + "040c" + "060274" + "0800" + "0a04" + "0c02"));
        samples.put(162, hex("0700000000000000" + "00000000" + "0c" + "000000000000"));
        samples.put(165, deflatedAfter(QUERY_FIELDS));
        samples.put(167, deflatedAfter("010000000000" + "0100" + "09" + "ff01ff01"));
        samples.put(169, deflatedAfter("010000000000" + "0100" + "0200" + "01" + "ff"));
        return samples;
    }

    private static byte[] deflatedAfter(String fields) throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        body.writeBytes(hex(fields + "84" + "00000100"));
        try (DeflaterOutputStream deflater = new DeflaterOutputStream(body)) {
            deflater.write(new byte[0x100]);
        }
        return body.toByteArray();
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }
}
