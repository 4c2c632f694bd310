package dev.millrace.source.mysql.column;

import dev.millrace.core.ValueKind;
import java.util.Base64;

record BinaryType(StringStorage form) implements KeyType {
    @Override
    public ValueKind kind() {
        return ValueKind.BYTES;
    }

    @Override
    public boolean fits(BinlogType storage) {
        return form.fits(storage);
    }

    @Override
    public boolean fitsNarrower(BinlogType storage) {
        return form.fitsNarrower(storage);
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        if (storage.code() == BinlogType.CHAR && length != storage.size()) {
            writeSelected(padded(storage, data, at, length), out);
        } else {
            out.writeBinary(data, at, length);
        }
    }

    /** The binlog drops the zeros at the end of a BINARY(n). */
    static byte[] padded(BinlogType storage, byte[] data, int at, int length) {
        ValueBytes.require(length <= storage.size(), "a value is too long for its column");
        byte[] value = new byte[storage.size()];
        System.arraycopy(data, at, value, 0, length);
        return value;
    }

    @Override
    public String select(String column) {
        return column;
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        out.writeBinary(value, 0, value.length);
    }

    @Override
    public byte[] parse(String rendered) {
        return Base64.getDecoder().decode(rendered);
    }

    @Override
    public String literal(byte[] value) {
        return ValueBytes.hexLiteral(value);
    }

    @Override
    public Object parameter(byte[] value) {
        return value;
    }
}
