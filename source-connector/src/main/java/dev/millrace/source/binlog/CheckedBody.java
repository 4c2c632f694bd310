package dev.millrace.source.binlog;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;

/** The body of an event too large to hold. Its checksum is verified before its last bytes are handed out. */
final class CheckedBody extends InputStream {
    private final InputStream event;
    private final boolean hasChecksum;
    private final CRC32 crc = new CRC32();
    private long remaining;

    /** {@code event} starts at the event's header. */
    CheckedBody(InputStream event, long length, boolean hasChecksum) throws IOException {
        this.event = event;
        this.hasChecksum = hasChecksum;
        this.remaining = length;
        crc.update(event.readNBytes(Event.HEADER));
    }

    static void verify(CRC32 computed, byte[] data, int at) {
        if (Event.littleEndian(data, at, Integer.BYTES).getInt() != (int) computed.getValue()) {
            throw new IllegalArgumentException("its checksum does not match");
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = readNBytes(1);
        return one.length == 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        if (remaining == 0) {
            return -1;
        }
        int count = event.read(target, offset, (int) Math.min(length, remaining));
        if (count < 0) {
            throw new EOFException("The packet ended inside its event");
        }
        crc.update(target, offset, count);
        remaining -= count;
        if (remaining == 0) {
            byte[] rest = event.readAllBytes();
            if (hasChecksum) {
                verify(crc, rest, 0);
            }
        }
        return count;
    }
}
