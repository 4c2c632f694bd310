package dev.millrace.source.binlog;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.InflaterInputStream;

/** Turns the events of {@code log_bin_compress} back into plain ones. Only their statement or rows are deflated. */
final class MariaDbCompression {
    private static final int QUERY = 165;
    private static final int FIRST_ROWS_V2 = 169;
    /** The plain codes, from {@link #QUERY} on. */
    private static final int[] PLAIN = {2, 23, 24, 25, 30, 31, 32};

    private MariaDbCompression() {}

    static Event inflate(Event event) {
        int code = PLAIN[event.code() - QUERY];
        ByteBuffer in = event.body();
        if (event.code() == QUERY) {
            in.position(event.length() - Query.of(event).text().remaining());
        } else {
            in.position(8 + (event.code() >= FIRST_ROWS_V2 ? Short.toUnsignedInt(in.getShort(8)) : 0));
            int bitmap = Math.toIntExact((Event.packedInteger(in) + 7) / 8);
            in.position(in.position() + (EventType.of(code) == EventType.UPDATE_ROWS ? 2 : 1) * bitmap);
        }
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        plain.write(event.data(), event.offset(), in.position());
        int size = 0;
        for (int digits = in.get() & 0x07; digits > 0; digits--) {
            size = size << 8 | Byte.toUnsignedInt(in.get());
        }
        try (InputStream inflated = new InflaterInputStream(
                new ByteArrayInputStream(event.data(), event.offset() + in.position(), in.remaining()))) {
            byte[] rest = inflated.readNBytes(size);
            if (rest.length != size || inflated.read() != -1) {
                throw new IllegalArgumentException("a compressed event is not of its stated size");
            }
            plain.writeBytes(rest);
        } catch (IOException e) {
            throw new IllegalArgumentException("a compressed event does not inflate", e);
        }
        return new Event(code, event.seconds(), event.serverId(), event.flags(), plain.toByteArray(), 0, plain.size());
    }
}
