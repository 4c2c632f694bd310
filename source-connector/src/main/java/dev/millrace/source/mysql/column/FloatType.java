package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.millrace.core.ValueKind;
import dev.millrace.source.mysql.connection.ByteReader;
import org.jspecify.annotations.Nullable;

/**
 * FLOAT and DOUBLE. Negative zero is written as zero, which it equals in SQL and as a key.
 *
 * @param rounded whether it is declared with (M,D)
 */
record FloatType(boolean single, boolean rounded) implements KeyType {
    @Override
    public ValueKind kind() {
        return single ? ValueKind.FLOAT32 : ValueKind.FLOAT64;
    }

    @Override
    public boolean fits(BinlogType storage) {
        return storage.code() == (single ? BinlogType.FLOAT : BinlogType.DOUBLE);
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        long bits = ByteReader.littleEndian(data, at, length);
        write(single ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits), out);
    }

    /** The server prints a FLOAT with six digits and a DOUBLE(M,D) with D, but a product in full. */
    @Override
    public String select(String column) {
        return column + " * 1e0";
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        write(NumberInput.parseDouble(new String(value, US_ASCII), true), out);
    }

    private void write(double value, ValueWriter out) {
        if (single) {
            out.writeNumber((float) value + 0.0f);
        } else {
            out.writeNumber(value + 0.0);
        }
    }

    /** A FLOAT(12,3) can hold 1e9, but the server's range optimizer takes that for impossible. */
    @Override
    public String operand(String column) {
        return rounded ? select(column) : column;
    }

    @Override
    public byte[] parse(String rendered) {
        double value = single ? Float.parseFloat(rendered) : Double.parseDouble(rendered);
        ValueBytes.require(Double.isFinite(value), "a number is out of range");
        String text = Double.toString(value);
        return (text.contains("E") ? text : text + "E0").getBytes(US_ASCII); // Without an exponent it is a DECIMAL.
    }

    /** The driver would drop a parameter's exponent and so make it a DECIMAL. A float is always a literal. */
    @Override
    public @Nullable Object parameter(byte[] value) {
        return null;
    }
}
