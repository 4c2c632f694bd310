package dev.millrace.source.mysql.column;

import dev.millrace.core.ValueKind;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.jspecify.annotations.Nullable;

/**
 * YEAR. With {@code twoDigits} it is MariaDB's YEAR(2), which stores whole years but prints and compares two digits.
 */
record YearType(boolean twoDigits) implements KeyType {
    private static final Pattern FORM = Pattern.compile("\\d{1,4}");

    @Override
    public ValueKind kind() {
        return ValueKind.INT16;
    }

    @Override
    public SchemaBuilder schema() {
        return ValueKind.INT16.builder().name("dev.millrace.Year");
    }

    @Override
    public boolean fits(BinlogType storage) {
        return storage.code() == BinlogType.YEAR;
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        out.writeNumber(data[at] == 0 ? 0 : 1900 + (data[at] & 0xFF));
    }

    @Override
    public String select(String column) {
        return KeyType.super.select(twoDigits ? "YEAR(" + column + ")" : column);
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        out.number(value);
    }

    @Override
    public @Nullable KeyType asKey() {
        return twoDigits ? null : this;
    }

    @Override
    public byte[] parse(String rendered) {
        return ValueBytes.matching(FORM, rendered);
    }
}
