package dev.millrace.source.mysql.column;

import com.fasterxml.jackson.databind.JsonNode;
import dev.millrace.core.Kind;
import java.io.IOException;
import java.math.BigInteger;
import java.util.regex.Pattern;
import org.apache.kafka.connect.data.SchemaBuilder;

record IntegerType(int code, boolean unsigned, Kind kind) implements KeyType {
    private static final Pattern FORM = Pattern.compile("-?\\d{1,20}");

    @Override
    public SchemaBuilder schema() {
        return kind.builder();
    }

    @Override
    public boolean fits(Storage storage) {
        return storage.code() == code;
    }

    @Override
    public void writeStored(Storage storage, byte[] data, int at, int length, Output out) throws IOException {
        long value = Bytes.littleEndian(data, at, length);
        if (kind == Kind.BOOLEAN) {
            out.json().writeBoolean(value != 0);
        } else if (unsigned) {
            out.unsigned(value);
        } else {
            out.json().writeNumber(Bytes.signed(value, length));
        }
    }

    @Override
    public void writeSelected(byte[] value, Output out) throws IOException {
        if (kind == Kind.BOOLEAN) {
            out.json().writeBoolean(value[0] == '-' || Bytes.parseUnsigned(value) != 0);
        } else {
            out.number(value);
        }
    }

    /** As booleans, 1 and 2 would be one key. */
    @Override
    public KeyType asKey() {
        return kind == Kind.BOOLEAN ? new IntegerType(code, unsigned, Kind.INT16) : this;
    }

    @Override
    public byte[] parse(JsonNode rendered) {
        byte[] text = Bytes.matching(FORM, rendered.asText());
        BigInteger value = new BigInteger(rendered.asText());
        int bits = Byte.SIZE * new Storage(code, 0, 0).width();
        boolean inRange = unsigned ? value.signum() >= 0 && value.bitLength() <= bits : value.bitLength() < bits;
        Bytes.require(inRange, "a number is out of range");
        return text;
    }
}
