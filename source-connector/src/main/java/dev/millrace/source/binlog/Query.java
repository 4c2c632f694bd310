package dev.millrace.source.binlog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.source.statement.Statements;
import java.nio.ByteBuffer;

/**
 * A logged statement, with the parts of its session that decide how it reads.
 *
 * @param collation the id of a collation of the charset that {@code text} is in, or 0 if the event names none
 */
public record Query(String db, long sqlMode, int collation, ByteBuffer text) {
    private static final int EXECUTE_LOAD_QUERY = 18;
    private static final int FIXED_PART = 13;

    public static Query of(Event event) {
        ByteBuffer in = event.body();
        int dbLength = Byte.toUnsignedInt(in.get(8));
        int statusStart = event.code() == EXECUTE_LOAD_QUERY ? 2 * FIXED_PART : FIXED_PART;
        int statusEnd = statusStart + Short.toUnsignedInt(in.getShort(11));
        long sqlMode = 0;
        int collation = 0;
        // Variables carry no length, but those up to the charset come first and have never changed.
        in.position(statusStart);
        for (boolean known = true; known && collation == 0 && in.position() < statusEnd; ) {
            switch (in.get()) {
                case 0, 3 -> in.getInt();
                case 1 -> sqlMode = in.getLong();
                case 4 -> collation = Short.toUnsignedInt(in.getShort());
                case 6 -> Event.bytes(in, Byte.toUnsignedInt(in.get()));
                default -> known = false;
            }
        }
        String db = new String(Event.bytes(in.position(statusEnd), dbLength), UTF_8);
        return new Query(db, sqlMode, collation, in.position(in.position() + 1).slice());
    }

    /** An {@link EventType#XA_PREPARE} event's xid. */
    public static String xid(Event prepare) {
        ByteBuffer in = prepare.body().position(1);
        int format = in.getInt();
        int gtridLength = in.getInt();
        int bqualLength = in.getInt();
        return Statements.xid(Event.bytes(in, gtridLength), Event.bytes(in, bqualLength), format);
    }

    /** Whether an {@link EventType#XA_PREPARE} event commits as well. */
    public static boolean isOnePhase(Event prepare) {
        return prepare.body().get() != 0;
    }
}
