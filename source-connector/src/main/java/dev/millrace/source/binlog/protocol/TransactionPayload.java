package dev.millrace.source.binlog.protocol;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.millrace.source.mysql.connection.ByteReader;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** Unpacks the events inside one of MySQL's compressed transactions, one at a time as its bytes arrive. */
final class TransactionPayload implements Closeable {
    private static final int END_OF_FIELDS = 0;
    private static final int COMPRESSION_FIELD = 2;
    private static final int ZSTD = 0;
    private static final int UNCOMPRESSED = 255;

    private final InputStream events;
    private byte[] nextHeader = {};

    /** {@code fields} is the start of the event's body, and {@code body} all of it, without the checksum. */
    TransactionPayload(ByteReader fields, InputStream body) throws IOException {
        int atHand = fields.remaining();
        long compression = UNCOMPRESSED;
        for (long field = fields.packed(); field != END_OF_FIELDS; field = fields.packed()) {
            ByteReader value = fields.part(fields.packed());
            compression = field == COMPRESSION_FIELD ? value.packed() : compression;
        }
        if (compression != ZSTD && compression != UNCOMPRESSED) {
            throw new IllegalArgumentException("it is compressed by method " + compression + ", not zstd");
        }
        int fieldsLength = atHand - fields.remaining();
        if (body.readNBytes(fieldsLength).length != fieldsLength) {
            throw EventHeader.wrongSize();
        }
        events = new BufferedInputStream(
                compression == ZSTD ? new ZstdInputStreamNoFinalizer(body, RecyclingBufferPool.INSTANCE) : body);
    }

    /** Reads a header ahead, so the last event, which commits, comes out only once the checksum has been verified. */
    BinlogEvent next() throws IOException {
        try {
            EventHeader header =
                    EventHeader.read(new ByteReader(isDrained() ? events.readNBytes(EventHeader.LENGTH) : nextHeader));
            // readNBytes grows as bytes come, so a damaged size cannot claim more heap than the transaction has bytes.
            byte[] body = events.readNBytes(header.size() - EventHeader.LENGTH);
            if (body.length != header.size() - EventHeader.LENGTH) {
                throw new IllegalArgumentException("it ends inside one of its compressed events");
            }
            nextHeader = events.readNBytes(EventHeader.LENGTH);
            return header.withBody(body, 0, body.length);
        } catch (ZstdIOException e) {
            throw new IllegalArgumentException("it does not unpack", e);
        }
    }

    /** Whether the event that {@link #next} returned last was the final one. */
    boolean isDrained() {
        return nextHeader.length == 0;
    }

    @Override
    public void close() throws IOException {
        events.close();
    }
}
