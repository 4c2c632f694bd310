package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.column.MariaDbDeflate;
import dev.millrace.source.mysql.connection.ByteReader;
import java.nio.ByteBuffer;

/** One event, its checksum verified and removed. Its body is a range of {@code data}. */
@SuppressWarnings("ArrayRecordComponent") // A view of the packet, which is too large to copy.
public record BinlogEvent(int code, long seconds, long serverId, int flags, byte[] data, int offset, int length) {
    private static final int COMPRESSED_QUERY = 165;
    private static final int FIRST_COMPRESSED_ROWS_V2 = 169;
    /** The type code of each compressed event's plain form, from {@link #COMPRESSED_QUERY} on. */
    private static final int[] PLAIN_CODES = {2, 23, 24, 25, 30, 31, 32};

    private static final int THREAD_SPECIFIC = 0x04;
    private static final int IGNORABLE = 0x80;
    private static final int TABLE_NUMBER_BYTES = 6;
    private static final int NO_FOREIGN_KEY_CHECKS = 0x02;
    private static final int SQL_FOREIGN_KEYS = 0x10;

    public EventType type() {
        return EventType.of(code);
    }

    public ByteBuffer body() {
        return fields().rest();
    }

    /** The number under which a table map and the rows events after it name their table. */
    public long tableNumber() {
        return fields().unsigned(TABLE_NUMBER_BYTES);
    }

    /** Whether the session that wrote this rows event had {@code foreign_key_checks} on, so that keys cascaded. */
    public boolean checkedForeignKeys() {
        return (rowsFlags() & NO_FOREIGN_KEY_CHECKS) == 0;
    }

    /** Whether MySQL says that the rows which this rows event cascaded to have events of their own. */
    public boolean logsItsCascades() {
        return (rowsFlags() & SQL_FOREIGN_KEYS) != 0;
    }

    /** Whether a name in this statement may be that of a temporary table. */
    public boolean mayUseTemporaryTable() {
        return (flags & THREAD_SPECIFIC) != 0;
    }

    /** Whether the server says that a reader who does not know this event may skip it. */
    public boolean isIgnorable() {
        return (flags & IGNORABLE) != 0;
    }

    ByteReader fields() {
        return new ByteReader(data, offset, length);
    }

    private long rowsFlags() {
        return fields().skip(TABLE_NUMBER_BYTES).unsigned(2);
    }

    /** Turns an event of {@code log_bin_compress} back into a plain one. Only its statement or rows are deflated. */
    BinlogEvent inflated() {
        int plainCode = PLAIN_CODES[code - COMPRESSED_QUERY];
        ByteReader in = fields();
        if (code == COMPRESSED_QUERY) {
            in.skip(length - QueryEvent.of(this).text().remaining());
        } else {
            in.skip(8); // The table's number, and flags.
            in.skip(code >= FIRST_COMPRESSED_ROWS_V2 ? in.unsigned(2) - 2 : 0);
            long bitmap = (in.packed() + 7) / 8;
            in.skip(EventType.of(plainCode) == EventType.UPDATE_ROWS ? 2 * bitmap : bitmap);
        }
        int kept = length - in.remaining();
        try {
            byte[] plain = MariaDbDeflate.inflate(in, EventHeader.MAX_SIZE - kept, kept);
            System.arraycopy(data, offset, plain, 0, kept);
            return new BinlogEvent(plainCode, seconds, serverId, flags, plain, 0, plain.length);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("it does not unpack", e);
        }
    }
}
