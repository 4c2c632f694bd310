package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.millrace.core.ValueKind;

record BitType(int bits) implements KeyType {
    @Override
    public ValueKind kind() {
        return bits == 1 ? ValueKind.BOOLEAN : bits < Long.SIZE ? ValueKind.INT64 : ValueKind.UINT64;
    }

    @Override
    public boolean fits(BinlogType storage) {
        return storage.code() == BinlogType.BIT && storage.size() == bits;
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        // MyISAM keeps the odd bits apart, and may log others beside them.
        write(ValueBytes.bigEndian(data, at, length) & -1L >>> (Long.SIZE - bits), out);
    }

    @Override
    public String select(String column) {
        return KeyType.super.select("CAST(" + column + " AS UNSIGNED)");
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        write(ValueBytes.parseUnsigned(value), out);
    }

    private void write(long value, ValueWriter out) {
        if (bits == 1) {
            out.writeBoolean(value != 0);
        } else {
            out.unsigned(value);
        }
    }

    @Override
    public byte[] parse(String rendered) {
        long value = rendered.equals("true") ? 1 : rendered.equals("false") ? 0 : Long.parseUnsignedLong(rendered);
        ValueBytes.require(Long.SIZE - Long.numberOfLeadingZeros(value) <= bits, "a number is out of range");
        return Long.toUnsignedString(value).getBytes(US_ASCII);
    }
}
