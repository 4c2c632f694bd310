package dev.millrace.source.mysql.column;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;

/** How a column of text or bytes is stored: at a fixed or a varying length, or as a blob. */
record StringStorage(int code, long octets) {
    private static final int RAW_DEFLATE = 0x08;
    private static final int MAX_BYTES = 1 << 30;

    static StringStorage of(ColumnDeclaration column) {
        boolean compressed = column.columnType().contains("COMPRESSED");
        int code =
                switch (column.dataType()) {
                    case "char", "binary" -> BinlogType.CHAR;
                    case "varchar", "varbinary" -> compressed ? BinlogType.COMPRESSED_VARCHAR : BinlogType.VARCHAR;
                    default -> compressed ? BinlogType.COMPRESSED_BLOB : BinlogType.BLOB;
                };
        return new StringStorage(code, column.octets());
    }

    boolean isBlob() {
        return code == BinlogType.BLOB || code == BinlogType.COMPRESSED_BLOB;
    }

    boolean fits(BinlogType storage) {
        if (storage.code() != code) {
            return false;
        }
        if (isBlob()) {
            return storage.size() == (Long.SIZE - Long.numberOfLeadingZeros(octets) + 7) / 8;
        }
        return storage.size() == octets || (storage.isCompressed() && storage.size() == octets + 1);
    }

    /** A value of one of MariaDB's COMPRESSED columns. Its first byte is 0, or says how the rest is deflated. */
    byte[] inflate(byte[] data, int at, int length) {
        if (length == 0 || data[at] == 0) {
            return Arrays.copyOfRange(data, at + Math.min(length, 1), at + length);
        }
        int header = 1 + (data[at] & 0x07);
        ValueBytes.require(header <= length, "a compressed value is cut short");
        long size = ValueBytes.bigEndian(data, at + 1, header - 1);
        ValueBytes.require(size <= Math.min(octets, MAX_BYTES), "a compressed value is too long for its column");
        Inflater inflater = new Inflater((data[at] & RAW_DEFLATE) != 0);
        try (InputStream in =
                new InflaterInputStream(new ByteArrayInputStream(data, at + header, length - header), inflater)) {
            byte[] value = in.readNBytes((int) size);
            ValueBytes.require(value.length == size && in.read() == -1, "a compressed value is not of its stated size");
            return value;
        } catch (IOException e) {
            throw new IllegalArgumentException("a compressed value does not inflate", e);
        } finally {
            inflater.end();
        }
    }
}
