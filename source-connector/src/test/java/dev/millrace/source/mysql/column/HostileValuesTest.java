package dev.millrace.source.mysql.column;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.source.mysql.connection.ByteReader;
import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Values that would take unbounded time, memory or stack, and that random damage is unlikely to make. */
@Timeout(60)
class HostileValuesTest {
    private static final ColumnType JSON = new JsonType(true);

    @Test
    void jsonWhoseArraysShareTheirElements() {
        ByteBuffer value = buffer(1000).put((byte) 2);
        for (int level = 0; level < 60; level++) {
            value.putShort((short) 2)
                    .putShort((short) 0)
                    .put((byte) 2)
                    .putShort((short) 10)
                    .put((byte) 2)
                    .putShort((short) 10);
        }
        assertRefused(JSON, BinlogType.JSON, value, "a JSON value overruns");
    }

    @Test
    void jsonThatHoldsItself() {
        ByteBuffer value = buffer(1 << 20)
                .put((byte) 2)
                .putShort((short) 1)
                .putShort((short) 7)
                .put((byte) 2);
        assertRefused(JSON, BinlogType.JSON, value, "a JSON value is nested too deeply");
    }

    @Test
    void collectionsWithinCollections() {
        ByteBuffer value = buffer(1 << 20).putInt(0);
        while (value.remaining() > 9) {
            value.put((byte) 1).putInt(7).putInt(1);
        }
        assertRefused(new GeometryType(false), BinlogType.GEOMETRY, value, "a geometry is nested too deeply");
    }

    @Test
    void aCompressedValueThatClaimsGigabytes() {
        ColumnType blob = new BinaryType(new StringStorage(BinlogType.COMPRESSED_BLOB, 0xFFFF_FFFFL));
        assertRefused(
                blob,
                BinlogType.COMPRESSED_BLOB,
                buffer(9).put((byte) 0x8C).putInt(-1),
                "a compressed value is too long for its column");
        assertRefused(
                blob,
                BinlogType.COMPRESSED_BLOB,
                buffer(9).put((byte) 0x8C).putInt(0x3F),
                "a compressed value does not inflate");
    }

    private static ByteBuffer buffer(int size) {
        return ValueBytes.view(new byte[size], 0, size);
    }

    private static void assertRefused(ColumnType type, int code, ByteBuffer value, String why) {
        ValueWriter out = new ValueWriter();
        out.start();
        assertThatThrownBy(() -> BinlogType.read(code, new ByteReader(new byte[] {4}))
                        .write(type, value.array(), 0, value.capacity(), out))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessage(why);
    }
}
