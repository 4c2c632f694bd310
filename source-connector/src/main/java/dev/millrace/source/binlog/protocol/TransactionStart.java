package dev.millrace.source.binlog.protocol;

import dev.millrace.source.mysql.connection.ByteReader;
import org.jspecify.annotations.Nullable;

/**
 * The event that begins each transaction or lone statement.
 *
 * @param millis when it was committed, as closely as the server tells
 * @param begun whether the event also opens the transaction, as on MariaDB. Otherwise a BEGIN statement may follow.
 * @param xa whether it is known to end in XA PREPARE
 */
public record TransactionStart(@Nullable Gtid gtid, long millis, boolean begun, boolean xa) {
    private static final int MARIADB_STANDALONE = 1;
    private static final int MARIADB_PREPARED_XA = 64;
    private static final int LOGICAL_CLOCK_BYTES = 17;
    private static final int COMMIT_TIME_BYTES = 7;

    public static TransactionStart of(BinlogEvent event) {
        return switch (event.type()) {
            case MARIADB_GTID -> mariaDb(event);
            case TAGGED_GTID -> tagged(event);
            default -> mySql(event);
        };
    }

    /** Reads the transactions of all earlier files from a {@link EventType#PREVIOUS_GTIDS} event. */
    public static Gtids previousGtids(BinlogEvent event) {
        return MySqlGtids.decode(event.fields());
    }

    private static TransactionStart mariaDb(BinlogEvent event) {
        ByteReader in = event.fields();
        long number = in.unsigned(8);
        String source = in.unsigned(4) + "-" + event.serverId();
        int flags = in.octet();
        return new TransactionStart(
                new Gtid(source, number, true),
                event.seconds() * 1000,
                (flags & MARIADB_STANDALONE) == 0,
                (flags & MARIADB_PREPARED_XA) != 0);
    }

    private static TransactionStart mySql(BinlogEvent event) {
        ByteReader in = event.fields().skip(1);
        byte[] uuid = in.bytes(16);
        long number = in.unsigned(8);
        Gtid gtid = event.type() == EventType.GTID ? MySqlGtids.gtid(uuid, new byte[0], number) : null;
        long millis = event.seconds() * 1000;
        if (in.remaining() >= LOGICAL_CLOCK_BYTES + COMMIT_TIME_BYTES) { // From 8.0. The top bit is a flag.
            millis = (in.skip(LOGICAL_CLOCK_BYTES).unsigned(COMMIT_TIME_BYTES) & ~(1L << 55)) / 1000;
        }
        return new TransactionStart(gtid, millis, false, false);
    }

    /** A tagged GTID has numbered fields: flags, UUID, number, tag, two of the logical clock, commit time, and more. */
    private static TransactionStart tagged(BinlogEvent event) {
        ByteReader in = event.fields();
        for (int i = 0; i < 3; i++) { // Skip a version, a size, and the number of the last field that matters.
            in.varint();
        }
        field(in, 0);
        byte[] uuid = new byte[16];
        for (int i = 0; i < uuid.length; i++) {
            uuid[i] = (byte) (i == 0 ? field(in, 1) : in.varint());
        }
        long number = field(in, 2) >>> 1; // The lowest bit is its sign.
        byte[] tag = in.bytes(field(in, 3));
        field(in, 4);
        field(in, 5);
        return new TransactionStart(MySqlGtids.gtid(uuid, tag, number), field(in, 6) / 1000, false, false);
    }

    /** Checks the next field's number, and reads the integer that it starts with. */
    private static long field(ByteReader in, int number) {
        if (in.varint() != number) {
            throw new IllegalArgumentException("its tagged GTID lacks field " + number);
        }
        return in.varint();
    }
}
