package dev.millrace.source.mysql.column;

import dev.millrace.core.Kind;
import java.io.IOException;
import org.apache.kafka.connect.data.SchemaBuilder;

/** CHAR, VARCHAR and TEXT. A SELECT has the server convert them; the binlog has them in the column's charset. */
record TextType(StringForm form, Encoding encoding) implements ColumnType {
    @Override
    public SchemaBuilder schema() {
        return (form.isBlob() && form.octets() > 255 ? Kind.TEXT : Kind.STRING).builder();
    }

    @Override
    public boolean fits(Storage storage) {
        return form.fits(storage);
    }

    @Override
    public void writeStored(Storage storage, byte[] data, int at, int length, Output out) throws IOException {
        if (storage.isCompressed()) {
            byte[] value = form.inflate(data, at, length);
            encoding.write(value, 0, value.length, out);
        } else {
            encoding.write(data, at, length, out);
        }
    }

    @Override
    public String select(String column) {
        return column;
    }

    @Override
    public void writeSelected(byte[] value, Output out) throws IOException {
        Utf8.MB4.write(value, 0, value.length, out);
    }

    @Override
    public KeyType asKey() {
        return new TextKey(form, encoding);
    }
}
