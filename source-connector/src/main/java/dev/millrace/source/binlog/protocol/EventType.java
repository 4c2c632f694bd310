package dev.millrace.source.binlog.protocol;

import java.util.Arrays;

/** The events of MySQL and MariaDB, grouped by what a reader of rows does with them. */
public enum EventType {
    QUERY(2, 18),
    ROTATE(4),
    FORMAT_DESCRIPTION(15),
    XID(16),
    TABLE_MAP(19),
    INSERT_ROWS(23, 30),
    UPDATE_ROWS(24, 31, 39),
    DELETE_ROWS(25, 32),
    INCIDENT(26),
    HEARTBEAT(27, 41),
    GTID(33),
    ANONYMOUS_GTID(34),
    PREVIOUS_GTIDS(35),
    XA_PREPARE(38),
    TRANSACTION_PAYLOAD(40),
    TAGGED_GTID(42),
    MARIADB_GTID(162),
    MARIADB_COMPRESSED(165, 166, 167, 168, 169, 170, 171),
    /** These carry context for statements, comments and the server's own bookkeeping. */
    WITHOUT_EFFECT(3, 5, 9, 11, 13, 14, 17, 28, 29, 36, 37, 160, 161, 163, 164),
    UNKNOWN;

    private static final EventType[] BY_CODE = new EventType[256];

    static {
        Arrays.fill(BY_CODE, UNKNOWN);
        for (EventType type : values()) {
            for (int code : type.codes) {
                BY_CODE[code] = type;
            }
        }
    }

    @SuppressWarnings("ImmutableEnumChecker") // Never changed, and never handed out.
    private final int[] codes;

    EventType(int... codes) {
        this.codes = codes;
    }

    static EventType of(int code) {
        return BY_CODE[code];
    }
}
