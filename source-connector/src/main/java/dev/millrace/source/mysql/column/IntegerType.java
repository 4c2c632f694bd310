package dev.millrace.source.mysql.column;

import dev.millrace.core.ValueKind;
import dev.millrace.source.mysql.connection.ByteReader;
import java.math.BigInteger;
import java.util.regex.Pattern;

record IntegerType(int code, int bits, boolean unsigned, ValueKind kind) implements KeyType {
    private static final Pattern FORM = Pattern.compile("-?\\d{1,20}");

    @Override
    public boolean fits(BinlogType storage) {
        return storage.code() == code;
    }

    @Override
    public boolean fitsNarrower(BinlogType storage) {
        return storage.isInteger() && storage.width() * Byte.SIZE < bits;
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        long value = ByteReader.littleEndian(data, at, length);
        if (kind == ValueKind.BOOLEAN) {
            out.writeBoolean(value != 0);
        } else if (unsigned) {
            out.unsigned(value);
        } else {
            out.writeNumber(ValueBytes.signed(value, length));
        }
    }

    @Override
    public String select(String column) {
        return column;
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        if (kind == ValueKind.BOOLEAN) {
            out.writeBoolean(value[0] == '-' || ValueBytes.parseUnsigned(value) != 0);
        } else {
            out.number(value);
        }
    }

    /** As booleans, 1 and 2 would be one key. */
    @Override
    public KeyType asKey() {
        return kind == ValueKind.BOOLEAN ? new IntegerType(code, bits, unsigned, ValueKind.INT16) : this;
    }

    @Override
    public byte[] parse(String rendered) {
        byte[] text = ValueBytes.matching(FORM, rendered);
        BigInteger value = new BigInteger(rendered);

        boolean inRange = unsigned ? value.signum() >= 0 && value.bitLength() <= bits : value.bitLength() < bits;
        ValueBytes.require(inRange, "a number is out of range");
        return text;
    }
}
