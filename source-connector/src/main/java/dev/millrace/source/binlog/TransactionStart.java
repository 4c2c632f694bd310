package dev.millrace.source.binlog;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The event that begins each transaction or lone statement.
 *
 * @param millis when it was committed, as closely as the server tells
 * @param begun whether it stands for BEGIN too, as on MariaDB; otherwise its first statement says what follows
 * @param xa whether it is known to end in XA PREPARE
 */
public record TransactionStart(@Nullable Gtid gtid, long millis, boolean begun, boolean xa) {
    private static final int MARIADB_STANDALONE = 1;
    private static final int MARIADB_PREPARED_XA = 64;
    private static final int COMMIT_TIME_AT = 42;
    private static final int COMMIT_TIME_BYTES = 7;

    public static TransactionStart of(Event event) {
        return switch (event.type()) {
            case MARIADB_GTID -> mariaDb(event);
            case TAGGED_GTID -> tagged(event);
            default -> mySql(event);
        };
    }

    /** The transactions in all earlier files, from a {@link EventType#PREVIOUS_GTIDS} event. */
    public static Gtids previousGtids(Event event) {
        return MySqlGtids.decode(event.body());
    }

    private static TransactionStart mariaDb(Event event) {
        ByteBuffer in = event.body();
        long number = in.getLong();
        String source = Integer.toUnsignedString(in.getInt()) + "-" + event.serverId();
        int flags = in.get();
        return new TransactionStart(
                new Gtid(source, number, true),
                event.seconds() * 1000,
                (flags & MARIADB_STANDALONE) == 0,
                (flags & MARIADB_PREPARED_XA) != 0);
    }

    private static TransactionStart mySql(Event event) {
        ByteBuffer in = event.body().position(1);
        Gtid gtid = event.type() == EventType.GTID
                ? new Gtid(MySqlGtids.source(Event.bytes(in, 16), new byte[0]), in.getLong(), false)
                : null;
        long millis = event.seconds() * 1000;
        if (in.limit() >= COMMIT_TIME_AT + COMMIT_TIME_BYTES) { // From 8.0. The top bit is a flag.
            millis = (Event.unsigned(in.position(COMMIT_TIME_AT), COMMIT_TIME_BYTES) & ~(1L << 55)) / 1000;
        }
        return new TransactionStart(gtid, millis, false, false);
    }

    /** A version, a size and a last field's number, then numbered fields: flags, UUID, number, tag and more. */
    private static TransactionStart tagged(Event event) {
        ByteBuffer in = event.body();
        for (int i = 0; i < 3; i++) {
            varint(in);
        }
        varint(field(in, 0));
        byte[] uuid = new byte[16];
        field(in, 1);
        for (int i = 0; i < uuid.length; i++) {
            uuid[i] = (byte) varint(in);
        }
        long number = varint(field(in, 2)) >>> 1; // The lowest bit is its sign.
        byte[] tag = Event.bytes(in, (int) varint(field(in, 3)));
        return new TransactionStart(
                new Gtid(MySqlGtids.source(uuid, tag), number, false), event.seconds() * 1000, false, false);
    }

    private static ByteBuffer field(ByteBuffer in, int number) {
        if (varint(in) != number) {
            throw new IllegalArgumentException("a tagged GTID lacks field " + number);
        }
        return in;
    }

    /** The first byte's trailing ones count the bytes that follow it. */
    private static long varint(ByteBuffer in) {
        int size = Integer.numberOfTrailingZeros(~Byte.toUnsignedInt(in.get(in.position()))) + 1;
        return size > Long.BYTES ? in.position(in.position() + 1).getLong() : Event.unsigned(in, size) >>> size;
    }
}
