package dev.millrace.source.binlog;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The events inside one of MySQL's compressed transactions, unpacked one at a time as its bytes arrive. */
final class Payload implements Closeable {
    private static final int END_OF_FIELDS = 0;
    private static final int COMPRESSION_FIELD = 2;
    private static final int ZSTD = 0;
    private static final int UNCOMPRESSED = 255;
    /** The most that the protocol carries. */
    private static final long MAX_EVENT = 1L << 30;

    private final InputStream events;

    /** {@code fields} is the start of the event's body, and {@code body} all of it, without the checksum. */
    Payload(ByteBuffer fields, InputStream body) throws IOException {
        long compression = UNCOMPRESSED;
        for (long field = Event.packedInteger(fields); field != END_OF_FIELDS; field = Event.packedInteger(fields)) {
            byte[] value = Event.bytes(fields, Math.toIntExact(Event.packedInteger(fields)));
            if (field == COMPRESSION_FIELD) {
                compression = Event.packedInteger(Event.littleEndian(value, 0, value.length));
            }
        }
        if (compression != ZSTD && compression != UNCOMPRESSED) {
            throw new IllegalArgumentException("a transaction is compressed by method " + compression + ", not zstd");
        }
        body.skipNBytes(fields.position());
        events = new BufferedInputStream(
                compression == ZSTD ? new ZstdInputStreamNoFinalizer(body, RecyclingBufferPool.INSTANCE) : body);
    }

    /** Null after the last. */
    @Nullable
    Event next() throws IOException {
        try {
            byte[] header = events.readNBytes(Event.HEADER);
            if (header.length == 0) {
                return null;
            }
            long length = Event.sizeAt(header, 0) - Event.HEADER;
            // readNBytes grows as bytes come, so a damaged size cannot claim the heap.
            byte[] body = events.readNBytes((int) Math.min(length, MAX_EVENT));
            if (body.length != length) {
                throw new IllegalArgumentException("a compressed transaction ends inside an event");
            }
            Event head = Event.at(header, 0, 0);
            return new Event(head.code(), head.seconds(), head.serverId(), head.flags(), body, 0, body.length);
        } catch (ZstdIOException e) {
            throw new IllegalArgumentException("a compressed transaction does not unpack", e);
        }
    }

    @Override
    public void close() throws IOException {
        events.close();
    }
}
