package dev.millrace.source.mysql.column;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;

import dev.millrace.core.ValueKind;
import dev.millrace.source.mysql.connection.ByteReader;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** An ENUM or a SET in a key, where a SET is written as comma-separated labels. Both sort by their numbers. */
record EnumSetKeyType(EnumSetType column, boolean set, List<String> names) implements KeyType {
    @Override
    public ValueKind kind() {
        return ValueKind.KEYWORD;
    }

    @Override
    public boolean fits(BinlogType storage) {
        return column.fits(storage);
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        out.writeString(text(ByteReader.littleEndian(data, at, length)));
    }

    @Override
    public String select(String column) {
        return EnumSetType.selectNumber(column);
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        out.writeString(text(ValueBytes.parseUnsigned(value)));
    }

    private String text(long number) {
        if (!set) {
            return number == 0 ? "" : name(number - 1);
        }
        return BitSet.valueOf(new long[] {number}).stream().mapToObj(this::name).collect(joining(","));
    }

    private String name(long place) {
        if (place < 0 || place >= names.size()) {
            throw new UnknownLabelException();
        }
        return names.get((int) place);
    }

    @Override
    public byte[] parse(String rendered) {
        long number = 0;
        if (!rendered.isEmpty()) {
            for (String name : set ? rendered.split(",", -1) : new String[] {rendered}) {
                int place = names.indexOf(name);
                if (place < 0) {
                    throw new UnknownLabelException();
                }
                number |= set ? 1L << place : place + 1;
            }
        }
        return Long.toUnsignedString(number).getBytes(US_ASCII);
    }

    /** The server takes the 64th member of a SET for a sign. */
    @Override
    public String operand(String column) {
        return set && names.size() == Long.SIZE ? "CAST(" + column + " AS UNSIGNED)" : column;
    }

    /** An index on these types serves only equality, so an ENUM's range is spelled out. */
    @Override
    public String beyond(String column, byte[] value, boolean after, Function<byte[], String> sql) {
        if (set) {
            return KeyType.super.beyond(column, value, after, sql);
        }
        int number = (int) ValueBytes.parseUnsigned(value);
        String numbers = (after ? IntStream.rangeClosed(number + 1, names.size()) : IntStream.range(0, number))
                .mapToObj(Integer::toString)
                .collect(joining(","));
        return numbers.isEmpty() ? "FALSE" : column + " IN (" + numbers + ")";
    }
}
