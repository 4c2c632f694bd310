package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.connection.ByteReader;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Turns the events of {@code log_bin_compress} back into plain ones. Only their statement or rows are deflated. */
final class MariaDbCompression {
    private static final int QUERY = 165;
    private static final int FIRST_ROWS_V2 = 169;
    /** The plain codes, from {@link #QUERY} on. */
    private static final int[] PLAIN = {2, 23, 24, 25, 30, 31, 32};
    /** The most that deflate can shrink anything by. */
    private static final long MAX_RATIO = 1032;

    private MariaDbCompression() {}

    static BinlogEvent inflate(BinlogEvent event) {
        int code = PLAIN[event.code() - QUERY];
        ByteReader in = event.fields();
        if (event.code() == QUERY) {
            in.skip(event.length() - QueryEvent.of(event).text().remaining());
        } else {
            in.skip(8); // The table's number, and flags.
            in.skip(event.code() >= FIRST_ROWS_V2 ? in.unsigned(2) - 2 : 0);
            long bitmap = (in.packed() + 7) / 8;
            in.skip(EventType.of(code) == EventType.UPDATE_ROWS ? 2 * bitmap : bitmap);
        }
        int kept = event.length() - in.remaining();
        long size = 0;
        for (int digits = in.octet() & 0x07; digits > 0; digits--) {
            size = size << 8 | in.octet();
        }
        if (size > Math.min(EventHeader.MAX_SIZE - kept, MAX_RATIO * in.remaining())) {
            throw EventHeader.wrongSize();
        }
        int length = kept + (int) size;
        // The spare byte shows whether there is more than was stated.
        ByteBuffer plain = ByteBuffer.allocate(length + 1).put(event.data(), event.offset(), kept);
        if (!inflate(in.rest(), plain) || plain.position() != length) {
            throw EventHeader.wrongSize();
        }
        return new BinlogEvent(code, event.seconds(), event.serverId(), event.flags(), plain.array(), 0, length);
    }

    private static boolean inflate(ByteBuffer deflated, ByteBuffer plain) {
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(deflated);
            inflater.inflate(plain);
            return inflater.finished();
        } catch (DataFormatException e) {
            throw new IllegalArgumentException("it does not unpack", e);
        } finally {
            inflater.end();
        }
    }
}
