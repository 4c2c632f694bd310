package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.connection.ByteReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;

/** The body of an event too large to hold. Its checksum is verified before its last bytes are handed out. */
final class ChecksumStream extends InputStream {
    private final InputStream event;
    private final int checksumLength;
    private final CRC32 crc = new CRC32();
    private int remaining;

    /** {@code event} starts at the event's header, and must end where the event does. */
    ChecksumStream(InputStream event, int length, int checksumLength) throws IOException {
        this.event = event;
        this.checksumLength = checksumLength;
        this.remaining = length;
        crc.update(event.readNBytes(EventHeader.LENGTH));
    }

    static void verify(CRC32 computed, ByteReader stated) {
        if (stated.unsigned(Integer.BYTES) != computed.getValue()) {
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
        int count = event.read(target, offset, Math.min(length, remaining));
        if (count < 0) {
            throw EventHeader.wrongSize();
        }
        crc.update(target, offset, count);
        remaining -= count;
        if (remaining == 0) {
            finish();
        }
        return count;
    }

    private void finish() throws IOException {
        byte[] rest = event.readNBytes(checksumLength + 1);
        if (rest.length != checksumLength) {
            throw EventHeader.wrongSize();
        } else if (checksumLength > 0) {
            verify(crc, new ByteReader(rest));
        }
    }
}
