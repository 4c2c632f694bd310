package dev.millrace.source.mysql.column;

import dev.millrace.source.mysql.connection.ByteReader;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** MariaDB's compression of column values and of events: a byte of flags, the plain size, and the deflated bytes. */
public final class MariaDbDeflate {
    private static final int RAW_DEFLATE = 0x08;
    /** Deflate shrinks nothing by more than this, so a damaged size cannot claim much heap. */
    private static final long MAX_RATIO = 1032;

    private MariaDbDeflate() {}

    /** Inflates the rest of {@code in}. The result begins with {@code reserved} bytes for the caller to fill. */
    public static byte[] inflate(ByteReader in, long maxSize, int reserved) {
        int flags = in.octet();
        byte[] digits = in.bytes(flags & 0x07);
        long size = ValueBytes.bigEndian(digits, 0, digits.length);
        ValueBytes.require(size <= maxSize, "a compressed value is too long for its column");
        ValueBytes.require(size <= MAX_RATIO * in.remaining(), "a compressed value does not inflate");
        byte[] plain = new byte[reserved + (int) size];
        Inflater inflater = new Inflater((flags & RAW_DEFLATE) != 0);
        try {
            inflater.setInput(in.rest());
            boolean exact = inflater.inflate(plain, reserved, (int) size) == size && inflater.inflate(new byte[1]) == 0;
            ValueBytes.require(exact && inflater.finished(), "a compressed value is not of its stated size");
            return plain;
        } catch (DataFormatException e) {
            throw new IllegalArgumentException("a compressed value does not inflate", e);
        } finally {
            inflater.end();
        }
    }
}
