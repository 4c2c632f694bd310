package dev.millrace.source.binlog.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.source.mysql.connection.ByteReader;
import dev.millrace.source.mysql.sql.StatementParser;
import java.nio.ByteBuffer;

/**
 * A logged statement, with the parts of its session that decide how it reads.
 *
 * @param collation the id of a collation of the charset that {@code text} is in, or 0 if the event names none
 */
public record QueryEvent(String db, long sqlMode, int collation, ByteBuffer text) {
    private static final int EXECUTE_LOAD_QUERY = 18;
    private static final int LOAD_FIELDS = 13;
    private static final int FLAGS = 0;
    private static final int SQL_MODE = 1;
    private static final int AUTO_INCREMENT = 3;
    private static final int CHARSET = 4;
    private static final int CATALOG = 6;

    public static QueryEvent of(BinlogEvent event) {
        ByteReader in = event.fields().skip(8); // These bytes hold the thread's id and the time taken.
        int dbLength = in.octet();
        long statusLength = in.skip(2).unsigned(2);
        ByteReader status =
                in.skip(event.code() == EXECUTE_LOAD_QUERY ? LOAD_FIELDS : 0).part(statusLength);
        long sqlMode = 0;
        int collation = 0;
        // Variables carry no length, but those up to the charset come first and have never changed.
        for (boolean known = true; known && collation == 0 && status.remaining() > 0; ) {
            switch (status.octet()) {
                case FLAGS, AUTO_INCREMENT -> status.skip(4);
                case SQL_MODE -> sqlMode = status.unsigned(8);
                case CHARSET -> collation = (int) status.unsigned(2);
                case CATALOG -> status.skip(status.octet());
                default -> known = false;
            }
        }
        String db = new String(in.bytes(dbLength), UTF_8);
        return new QueryEvent(db, sqlMode, collation, in.skip(1).rest());
    }

    /** Returns when the statement ended, in seconds by the clock of the server that logged it. */
    public static long endSeconds(BinlogEvent query) {
        return query.seconds() + (int) query.fields().skip(4).unsigned(4);
    }

    /** Reads the xid of an {@link EventType#XA_PREPARE} event. */
    public static String xid(BinlogEvent prepare) {
        ByteReader in = prepare.fields().skip(1);
        long format = in.unsigned(4);
        long gtridLength = in.unsigned(4);
        long bqualLength = in.unsigned(4);
        return StatementParser.xid(in.bytes(gtridLength), in.bytes(bqualLength), format);
    }

    /** Whether an {@link EventType#XA_PREPARE} event commits as well. */
    public static boolean isOnePhase(BinlogEvent prepare) {
        return prepare.fields().octet() != 0;
    }
}
