package dev.millrace.source.mysql.column;

import dev.millrace.core.ValueKind;

/** Stands in for a type that cannot be rendered, so that the rest of its row can be. */
public record UnknownType() implements ColumnType {
    @Override
    public ValueKind kind() {
        return ValueKind.BYTES;
    }

    @Override
    public boolean fits(BinlogType storage) {
        return true;
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        throw new IllegalArgumentException("a column's type is unknown");
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        throw new IllegalArgumentException("a column's type is unknown");
    }
}
