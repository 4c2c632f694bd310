package dev.millrace.source.mysql.column;

import dev.millrace.source.mysql.connection.ByteReader;
import org.jspecify.annotations.Nullable;

/**
 * How a table map says that a column is stored.
 *
 * @param size what the code leaves open: a string's bytes, a blob's prefix, or bits, digits or fractional digits
 */
public record BinlogType(int code, int size, int scale) {
    static final int TINY = 1;
    static final int SHORT = 2;
    static final int LONG = 3;
    static final int FLOAT = 4;
    static final int DOUBLE = 5;
    static final int OLD_TIMESTAMP = 7;
    static final int LONGLONG = 8;
    static final int INT24 = 9;
    static final int DATE = 10;
    static final int OLD_TIME = 11;
    static final int OLD_DATETIME = 12;
    static final int YEAR = 13;
    static final int VARCHAR = 15;
    static final int BIT = 16;
    static final int TIMESTAMP = 17;
    static final int DATETIME = 18;
    static final int TIME = 19;
    static final int COMPRESSED_BLOB = 140;
    static final int COMPRESSED_VARCHAR = 141;
    static final int VECTOR = 242;
    static final int JSON = 245;
    static final int DECIMAL = 246;
    static final int ENUM = 247;
    static final int SET = 248;
    static final int BLOB = 252;
    static final int CHAR = 254;
    static final int GEOMETRY = 255;

    /** Takes this type's share of a table map's little-endian metadata. Null for a type that we do not know. */
    public static @Nullable BinlogType read(int code, ByteReader metadata) {
        return switch (code) {
            case TINY, SHORT, LONG, LONGLONG, INT24, YEAR, DATE, OLD_TIMESTAMP, OLD_TIME, OLD_DATETIME ->
                new BinlogType(code, 0, 0);
            case FLOAT, DOUBLE, TIMESTAMP, DATETIME, TIME -> new BinlogType(code, metadata.octet(), 0);
            case BLOB, COMPRESSED_BLOB, JSON, GEOMETRY, VECTOR -> {
                int prefix = metadata.octet();
                ValueBytes.require(prefix >= 1 && prefix <= 4, "a blob has no such length");
                yield new BinlogType(code, prefix, 0);
            }
            case VARCHAR, COMPRESSED_VARCHAR -> new BinlogType(code, (int) metadata.unsigned(2), 0);
            case BIT -> new BinlogType(code, metadata.octet() + 8 * metadata.octet(), 0);
            case DECIMAL -> new BinlogType(code, metadata.octet(), metadata.octet());
            case CHAR -> {
                int realCode = metadata.octet(); // Two of its bits, inverted, are the top of the length.
                yield new BinlogType(realCode | 0x30, (~realCode & 0x30) << 4 | metadata.octet(), 0);
            }
            default -> null;
        };
    }

    /** The bytes that give each value's length; 0 if all values are equally wide. */
    public int prefix() {
        return switch (code) {
            case CHAR, VARCHAR, COMPRESSED_VARCHAR -> size > 255 ? 2 : 1;
            case BLOB, COMPRESSED_BLOB, JSON, GEOMETRY, VECTOR -> size;
            default -> 0;
        };
    }

    int width() {
        return switch (code) {
            case TINY, YEAR -> 1;
            case SHORT -> 2;
            case INT24, DATE, OLD_TIME -> 3;
            case LONG, FLOAT, OLD_TIMESTAMP -> 4;
            case LONGLONG, DOUBLE, OLD_DATETIME -> 8;
            case TIME -> 3 + (size + 1) / 2;
            case TIMESTAMP -> 4 + (size + 1) / 2;
            case DATETIME -> 5 + (size + 1) / 2;
            case BIT -> (size + 7) / 8;
            case DECIMAL -> DecimalType.width(size, scale);
            default -> size;
        };
    }

    public boolean isJson() {
        return code == JSON;
    }

    /** Whether every server gives it a bit in a table map's list of signs. */
    public boolean hasSign() {
        return switch (code) {
            case TINY, SHORT, INT24, LONG, LONGLONG, FLOAT, DOUBLE, DECIMAL -> true;
            default -> false;
        };
    }

    /** Whether only some servers do. */
    public boolean mayHaveSign() {
        return code == YEAR || code == BIT;
    }

    /** Whether a TIMESTAMP(6) or BIGINT has the value with which MariaDB marks a system-versioned row as current. */
    public boolean isEndOfTime(byte[] data, int at, int length) {
        if (code == LONGLONG) {
            return ValueBytes.bigEndian(data, at, length) == -1;
        }
        // The last second is in 2038, or since 11.5 in 2106.
        return (ValueBytes.bigEndian(data, at, 4) | 1L << 31) == 0xFFFF_FFFFL
                && ValueBytes.bigEndian(data, at + 4, length - 4) == TimeOfDay.MICROS_PER_SECOND - 1;
    }

    boolean isCompressed() {
        return code == COMPRESSED_BLOB || code == COMPRESSED_VARCHAR;
    }
}
