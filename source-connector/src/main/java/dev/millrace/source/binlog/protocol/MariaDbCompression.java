package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.column.MariaDbDeflate;
import dev.millrace.source.mysql.connection.ByteReader;

/** Turns the events of {@code log_bin_compress} back into plain ones. Only their statement or rows are deflated. */
final class MariaDbCompression {
    private static final int QUERY = 165;
    private static final int FIRST_ROWS_V2 = 169;
    /** The type code of each compressed event's plain form, from {@link #QUERY} on. */
    private static final int[] PLAIN = {2, 23, 24, 25, 30, 31, 32};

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
        try {
            byte[] plain = MariaDbDeflate.inflate(in, EventHeader.MAX_SIZE - kept, kept);
            System.arraycopy(event.data(), event.offset(), plain, 0, kept);
            return new BinlogEvent(code, event.seconds(), event.serverId(), event.flags(), plain, 0, plain.length);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("it does not unpack", e);
        }
    }
}
