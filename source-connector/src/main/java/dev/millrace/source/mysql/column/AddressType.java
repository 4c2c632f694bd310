package dev.millrace.source.mysql.column;

import static java.util.stream.Collectors.joining;

import dev.millrace.core.ValueKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** MariaDB's UUID, INET4 and INET6. The binlog has them as BINARY(n), and we write them as the server prints them. */
enum AddressType implements KeyType.Quoted {
    UUID(16),
    INET4(4),
    INET6(16);

    private static final Pattern FORM = Pattern.compile("[0-9a-f.:-]{2,45}");
    private static final int GROUPS = 8;

    private final int bytes;

    AddressType(int bytes) {
        this.bytes = bytes;
    }

    @Override
    public ValueKind kind() {
        return ValueKind.KEYWORD;
    }

    @Override
    public boolean fits(BinlogType storage) {
        return storage.code() == BinlogType.CHAR && storage.size() == bytes;
    }

    @Override
    public void writeStored(BinlogType storage, byte[] data, int at, int length, ValueWriter out) {
        byte[] value = BinaryType.padded(storage, data, at, length);
        out.writeString(
                switch (this) {
                    case UUID ->
                        new java.util.UUID(ValueBytes.bigEndian(value, 0, 8), ValueBytes.bigEndian(value, 8, 8))
                                .toString();
                    case INET4 -> dotted(value, 0);
                    case INET6 -> inet6(value);
                });
    }

    private static String dotted(byte[] value, int at) {
        return IntStream.range(at, at + 4)
                .mapToObj(i -> Integer.toString(value[i] & 0xFF))
                .collect(joining("."));
    }

    /** The first of the longest runs of zero groups is left out, even if it is a single group. */
    private static String inet6(byte[] value) {
        List<String> groups = new ArrayList<>();
        int gapEnd = 0;
        int gap = 0;
        int run = 0;
        for (int i = 0; i < GROUPS; i++) {
            long group = ValueBytes.bigEndian(value, 2 * i, 2);
            groups.add(Long.toHexString(group));
            run = group == 0 ? run + 1 : 0;
            if (run > gap) {
                gap = run;
                gapEnd = i + 1;
            }
        }
        if (gap == 0) {
            return String.join(":", groups);
        }
        if (gap == gapEnd && (gap == 6 || (gap == 5 && groups.get(5).equals("ffff")))) {
            return (gap == 6 ? "::" : "::ffff:") + dotted(value, 12);
        }
        return String.join(":", groups.subList(0, gapEnd - gap)) + "::"
                + String.join(":", groups.subList(gapEnd, GROUPS));
    }

    @Override
    public String select(String column) {
        return "CAST(" + column + " AS CHAR)";
    }

    @Override
    public void writeSelected(byte[] value, ValueWriter out) {
        out.writeString(value, 0, value.length);
    }

    @Override
    public byte[] parse(String rendered) {
        return ValueBytes.matching(FORM, rendered.toLowerCase(Locale.ROOT));
    }
}
