package dev.millrace.source.mysql.column;

import dev.millrace.core.ValueKind;

/**
 * MySQL's JSON.
 *
 * @param marksDoubles whether the server prints a whole double as {@code 1.0}; 5.7 prints {@code 1}
 */
record JsonType(boolean marksDoubles) implements ColumnType {
    @Override
    public ValueKind kind() {
        return ValueKind.JSON;
    }

    @Override
    public boolean fits(BinlogType storage) {
        return storage.isJson();
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        if (length == 0) {
            out.writeNull(); // A NOT NULL column is empty if it was never given a value.
        } else {
            new BinaryJson(ValueBytes.view(data, at, length), marksDoubles, out).write();
        }
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        out.writePrinted(ValueBytes.wellFormed(value));
    }
}
