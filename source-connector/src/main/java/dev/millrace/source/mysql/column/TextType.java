package dev.millrace.source.mysql.column;

import dev.millrace.core.ValueKind;

/** CHAR, VARCHAR and TEXT. A SELECT has the server convert them; the binlog has them in the column's charset. */
record TextType(StringStorage form, MySqlCharset charset) implements ColumnType {
    @Override
    public ValueKind kind() {
        return form.isBlob() && form.octets() > 255 ? ValueKind.TEXT : ValueKind.STRING;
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
        charset.write(data, at, length, out);
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        Utf8Charset.MB4.write(value, 0, value.length, out);
    }

    @Override
    public KeyType asKey() {
        return new TextKeyType(form, charset);
    }
}
