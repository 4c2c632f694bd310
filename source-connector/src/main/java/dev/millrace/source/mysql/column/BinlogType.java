package dev.millrace.source.mysql.column;

import dev.millrace.source.mysql.connection.ByteReader;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * How a table map says that a column is stored.
 *
 * @param size what the code leaves open: a string's bytes, a blob's prefix, or bits, digits or fractional digits
 * @param prefix the bytes that give each value's length, or 0 if all values are equally wide
 * @param width the bytes of each value, if it has no prefix
 */
public record BinlogType(int code, int size, int scale, int prefix, int width) {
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

    /** Stands for a column that the table did not have yet. */
    public static final BinlogType ABSENT = fixed(0, 0, 0);

    private static final int MAX_INFLATED_BYTES = 1 << 30;

    /** Reads one column's share of a table map's metadata. Returns null for a type code that we do not know. */
    public static @Nullable BinlogType read(int code, ByteReader metadata) {
        return switch (code) {
            case TINY, YEAR -> fixed(code, 0, 1);
            case SHORT -> fixed(code, 0, 2);
            case INT24, DATE, OLD_TIME -> fixed(code, 0, 3);
            case LONG, OLD_TIMESTAMP -> fixed(code, 0, 4);
            case LONGLONG, OLD_DATETIME -> fixed(code, 0, 8);
            case FLOAT, DOUBLE -> fixed(code, metadata.octet(), code == FLOAT ? 4 : 8);
            case TIME, TIMESTAMP, DATETIME -> {
                int digits = metadata.octet();
                yield fixed(code, digits, (code == TIME ? 3 : code == TIMESTAMP ? 4 : 5) + (digits + 1) / 2);
            }
            case BIT -> {
                int bits = metadata.octet() + 8 * metadata.octet();
                yield fixed(code, bits, (bits + 7) / 8);
            }
            case DECIMAL -> {
                int precision = metadata.octet();
                int scale = metadata.octet();
                yield new BinlogType(code, precision, scale, 0, DecimalType.width(precision, scale));
            }
            case BLOB, COMPRESSED_BLOB, JSON, GEOMETRY, VECTOR -> {
                int prefix = metadata.octet();
                ValueBytes.require(prefix >= 1 && prefix <= 4, "a blob has no such length");
                yield new BinlogType(code, prefix, 0, prefix, 0);
            }
            case VARCHAR, COMPRESSED_VARCHAR -> string(code, (int) metadata.unsigned(2));
            case CHAR -> {
                // This byte is CHAR, ENUM or SET. Two of its bits, inverted, are the top of the length.
                int realCode = metadata.octet();
                int size = (~realCode & 0x30) << 4 | metadata.octet();
                yield (realCode | 0x30) == CHAR ? string(CHAR, size) : fixed(realCode | 0x30, size, size);
            }
            default -> null;
        };
    }

    private static BinlogType fixed(int code, int size, int width) {
        return new BinlogType(code, size, 0, 0, width);
    }

    private static BinlogType string(int code, int size) {
        return new BinlogType(code, size, 0, size > 255 ? 2 : 1, 0);
    }

    /** Has a type write a stored value. A value of one of MariaDB's COMPRESSED columns is inflated first. */
    public void write(ColumnType type, byte[] data, int at, int length, ValueWriter out) throws IOException {
        if (!isCompressed() || length == 0) {
            type.writeStored(this, data, at, length, out);
        } else if (data[at] == 0) { // The server left this value plain.
            type.writeStored(this, data, at + 1, length - 1, out);
        } else {
            long most = code == COMPRESSED_VARCHAR ? size : Math.min((1L << (8 * size)) - 1, MAX_INFLATED_BYTES);
            byte[] value = MariaDbDeflate.inflate(new ByteReader(data, at, length), most, 0);
            type.writeStored(this, value, 0, value.length, out);
        }
    }

    public boolean isBigint() {
        return code == LONGLONG;
    }

    public boolean isJson() {
        return code == JSON;
    }

    boolean isInteger() {
        return code == TINY || code == SHORT || code == INT24 || code == LONG || code == LONGLONG;
    }

    /** Whether every server gives this type a bit in a table map's list of signs. */
    public boolean hasSign() {
        return isInteger() || code == FLOAT || code == DOUBLE || code == DECIMAL;
    }

    /** Whether only some servers give it such a bit. */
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
