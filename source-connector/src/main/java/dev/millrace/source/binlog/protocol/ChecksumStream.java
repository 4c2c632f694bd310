package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.connection.BlockInputStream;
import dev.millrace.source.mysql.connection.ByteReader;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;

/** Streams the body of an event that is too large to hold, and verifies its checksum before the last block. */
final class ChecksumStream extends BlockInputStream {
    private static final int BLOCK = 256 << 10;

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
    protected byte[] nextBlock() throws IOException {
        byte[] block = new byte[Math.min(BLOCK, remaining)];
        if (event.readNBytes(block, 0, block.length) < block.length) {
            throw EventHeader.wrongSize();
        }
        crc.update(block);
        remaining -= block.length;
        if (remaining == 0 && block.length > 0) {
            finish();
        }
        return block;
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
