package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.connection.BlockInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketException;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.Queue;
import java.util.zip.CRC32;

/**
 * Streams the body of an event that is too large to hold, and whose checksum comes only after its rows. A copy from a
 * second connection is verified first, and each block is handed out only if it equals the copy's.
 */
final class VerifiedCopyStream extends BlockInputStream {
    private static final int BLOCK = 256 << 10;

    private final InputStream body;
    private final Queue<Long> sums = new ArrayDeque<>();

    /** {@code copy} is read to its end here. */
    VerifiedCopyStream(InputStream body, InputStream copy) throws IOException {
        this.body = body;
        for (byte[] bytes = copy.readNBytes(BLOCK); bytes.length > 0; bytes = copy.readNBytes(BLOCK)) {
            sums.add(sum(bytes));
        }
    }

    @Override
    protected byte[] nextBlock() throws IOException {
        byte[] bytes = body.readNBytes(BLOCK);
        if (!Objects.equals(sums.poll(), bytes.length == 0 ? null : sum(bytes))) {
            // The copy showed that the binlog itself is sound, so a new connection will do.
            throw new SocketException("A compressed transaction arrived differently on two connections");
        }
        return bytes;
    }

    private static long sum(byte[] bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    }
}
